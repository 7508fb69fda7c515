import { Fragment, useLayoutEffect, useRef } from "react";
import type { Api } from "../api/client";
import { Key } from "../parts/Key";
import { Cells } from "../parts/quotes";
import { cut, overlaps, type Span, unframed } from "../spans";

interface Props {
  text: Api<"Stretch">;
  words: Span;
  earlier: () => void;
  later: () => void;
  onChoose: (words: Span) => void;
}

/** The text, with the chosen words lit and every other claim's words underlined. */
export function Text({ text, words, earlier, later, onChoose }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const isInSight = text.start <= words.start && words.start <= text.end;
  const opening = text.blocks.findLast(({ start }) => start <= words.start);
  const claimed = text.facts.map(({ place }) => place);
  const [previous, next] = [
    claimed.findLast(({ end }) => end <= words.start),
    claimed.find(({ start }) => start >= words.end),
  ];

  useLayoutEffect(() => {
    const frame = scroller.current;
    const target = frame?.querySelector(".lit") ?? frame?.querySelector("[data-opening]");
    if (!frame || !target || !isInSight) return;
    const [outer, inner] = [frame.getBoundingClientRect(), target.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom - outer.height / 4) {
      frame.scrollTop += inner.top - outer.top - outer.height / 4;
    }
  }, [words.start, words.end, isInSight]);

  const found = text.found.map(([start = 0, end = 0]) => ({ start, end }));
  const marked = (part: string, origin: number) =>
    cut(part, origin, found).map(({ text, within }, position) =>
      within.length === 0 ? (
        text
      ) : (
        <mark key={position} className="found">
          {text}
        </mark>
      ),
    );
  const draw = (part: string, origin: number) =>
    cut(part, origin, [words, ...claimed]).map(
      ({ text: plain, start, within: [span] }, position) => {
        const text = marked(plain, start);
        if (!span) return <Fragment key={position}>{text}</Fragment>;
        return span === words ? (
          <mark key={position} className="lit">
            {text}
          </mark>
        ) : (
          <span key={position} className="claim" onClick={() => onChoose(span)}>
            {text}
          </span>
        );
      },
    );

  const inside = ({ kind, start, text }: Api<"TextBlock">) =>
    kind !== "table" ? draw(unframed(text), start) : <Cells {...{ text, draw }} origin={start} />;

  return (
    <>
      <div className="text" ref={scroller} tabIndex={0} role="region" aria-label="Text" data-first>
        {text.start > 0 && <Key onClick={earlier}>Earlier text</Key>}
        {text.blocks.map((block) => (
          <div
            key={block.start}
            className={block.kind}
            dir="auto"
            data-opening={block === opening ? "" : undefined}
          >
            {inside(block)}
          </div>
        ))}
        {text.end < text.length && <Key onClick={later}>Later text</Key>}
      </div>
      <div className="strip">
        <span className="label">
          Claims in these words: {claimed.filter((span) => overlaps(span, words)).length}
        </span>
        <Key
          icon="back"
          label="Previous claim"
          shortcut="ArrowLeft"
          disabled={!previous}
          onClick={() => previous && onChoose(previous)}
        />
        <Key
          icon="forward"
          label="Next claim"
          shortcut="ArrowRight"
          disabled={!next}
          onClick={() => next && onChoose(next)}
        />
      </div>
    </>
  );
}
