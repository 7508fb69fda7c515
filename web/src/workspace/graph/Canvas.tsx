import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { Size } from "../../graph/geometry";
import type { Emphasis, Scene } from "../../graph/scene";
import { type GraphEvents, GraphView, ZOOM_STEP } from "../../graph/view";
import { Key } from "../parts/Key";

interface Props extends GraphEvents {
  scene: Scene;
  emphasis: Emphasis;
  /** Given the size once, when there is one. */
  onReady: (size: Size) => void;
  /** What stands in the strip under the drawing. */
  children: ReactNode;
}

/** The graph view of report.html, which React only tells what to show. */
export function Canvas({ scene, emphasis, onReady, children, ...events }: Props) {
  const container = useRef<HTMLDivElement>(null);
  const view = useRef<GraphView>(null);
  const select = useEffectEvent(events.select);
  const expand = useEffectEvent(events.expand);
  const ready = useEffectEvent(onReady);

  useEffect(() => {
    const element = container.current;
    if (!element) return;
    const drawn = new GraphView(element, {
      select: (at) => select(at),
      expand: (id) => expand(id),
    });
    let isReady = false;
    const observer = new ResizeObserver(() => {
      if (!isReady && (isReady = drawn.size.width > 0)) ready(drawn.size);
      drawn.redraw();
    });
    // Names are measured, so the first drawing waits for their font.
    void document.fonts.ready.then(() => observer.observe(element));
    view.current = drawn;
    return () => {
      observer.disconnect();
      element.replaceChildren();
    };
  }, []);
  useEffect(() => view.current?.show(scene), [scene]);
  useEffect(() => view.current?.emphasise(emphasis), [emphasis]);

  return (
    <>
      <div className="canvas" ref={container} />
      <div className="strip">
        {children}
        <Key icon="minus" label="Zoom out" onClick={() => view.current?.zoomBy(1 / ZOOM_STEP)} />
        <Key icon="plus" label="Zoom in" onClick={() => view.current?.zoomBy(ZOOM_STEP)} />
        <Key onClick={() => view.current?.fit()}>Fit</Key>
      </div>
    </>
  );
}
