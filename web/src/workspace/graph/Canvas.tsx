import { useEffect, useEffectEvent, useRef, useState } from "react";
import { GraphView, ZOOM_STEP } from "../../graph/view";
import type { Knowledge } from "../../report/knowledge";
import { decode, encode, type Route, type Subject } from "../../report/route";
import { excerptFor } from "../../report/scenes";
import { Key } from "../parts/Key";

interface Props {
  knowledge: Knowledge;
  route: Route;
  onSelect: (subject: Subject) => void;
  onExpand: (subject: Subject) => void;
}

/** The graph view of report.html, which React only tells what to show. */
export function Canvas({ knowledge, route, onSelect, onExpand }: Props) {
  const container = useRef<HTMLDivElement>(null);
  const view = useRef<GraphView>(null);
  /** Identifies the scene on screen, so that a selection leaves it and its zoom alone. */
  const drawn = useRef("");
  const [caption, setCaption] = useState("");

  const select = useEffectEvent((id?: string) => onSelect(id ? decode(id, knowledge) : null));
  const expand = useEffectEvent((id: string) => onExpand(decode(id, knowledge)));
  const draw = useEffectEvent(() => {
    const size = view.current?.size;
    if (!view.current || !size?.width || !size.height) return;
    const { scene, caption } = excerptFor(knowledge, route, size);
    const key = JSON.stringify([size, scene]);
    if (key !== drawn.current) view.current.show(scene);
    drawn.current = key;
    setCaption(caption);
    const { subject } = route;
    const kind = subject?.kind === "entity" ? "node" : "link";
    view.current.emphasise(subject && { kind, id: encode(subject) });
  });

  useEffect(() => {
    const element = container.current;
    if (!element) return;
    view.current = new GraphView(element, {
      select: (target) => select(target?.id),
      expand: (id) => expand(id),
    });
    const observer = new ResizeObserver(() => draw());
    // Labels are measured, so the first drawing waits for their font.
    void document.fonts.ready.then(() => observer.observe(element));
    return () => {
      observer.disconnect();
      element.replaceChildren();
      drawn.current = "";
    };
  }, []);
  useEffect(() => {
    if (drawn.current) draw();
  }, [knowledge, route]);

  return (
    <>
      <div className="canvas" ref={container} />
      <div className="strip">
        <span className="label clipped">{caption}</span>
        <Key icon="minus" label="Zoom out" onClick={() => view.current?.zoomBy(1 / ZOOM_STEP)} />
        <Key icon="plus" label="Zoom in" onClick={() => view.current?.zoomBy(ZOOM_STEP)} />
      </div>
    </>
  );
}
