import { createElement, type ReactNode } from "react";
import type { Api } from "../api/client";
import { useLabels } from "../api/library";
import { Open } from "./quotes";

type Part = Api<"Prose"> | number | string;

interface Cited {
  citations: readonly Api<"Citation">[];
}

/** A citation's number, from 1, which opens its source. */
export function Cite({ number, citations }: Cited & { number: number }) {
  const [citation, labelOf] = [citations[number - 1], useLabels()];
  if (!citation) return null;
  const title = labelOf(citation.document_id, citation.filename);
  return (
    <Open place={citation} className="cite" aria-label={`Citation ${number}`} title={title}>
      {number}
    </Open>
  );
}

/** An answer, which the server has turned from Markdown into a tree. */
export function Prose({ parts, citations }: Cited & { parts: readonly Part[] }) {
  const draw = (part: Part, key: number): ReactNode => {
    if (typeof part === "string") return part;
    if (typeof part === "number") return <Cite key={key} number={part} citations={citations} />;
    return createElement(part.tag, { key }, part.children.map(draw));
  };
  return (
    <div className="prose" dir="auto">
      {parts.map(draw)}
    </div>
  );
}
