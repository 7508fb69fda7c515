import { createElement, type ReactNode } from "react";
import type { Api } from "../api/client";
import { useLabels } from "../api/library";
import { Open, Where } from "./quotes";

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

function leavesOf(part: Part): (number | string)[] {
  return typeof part === "object" ? part.children.flatMap(leavesOf) : [part];
}

/** An item that reads "file, section: words [n]" is a quotation of that citation. */
function quotationIn(part: Part, citations: Cited["citations"]) {
  if (typeof part !== "object" || part.tag !== "li") return undefined;
  const leaves = leavesOf(part);
  const [number, ...others] = leaves.filter((leaf) => typeof leaf === "number");
  const citation = number && others.length === 0 && citations[number - 1];
  if (!citation) return undefined;
  const text = leaves.filter((leaf) => typeof leaf === "string").join("");
  const { filename, section } = citation;
  const opening = [`${filename}, ${section ?? ""}: `, `${filename}: `].find((each) =>
    text.startsWith(each),
  );
  return opening ? { number, citation, words: text.slice(opening.length) } : undefined;
}

/** The cited documents that no quotation in the answer names, each at its first citation. */
export function unquoted(parts: readonly Part[], citations: Cited["citations"]) {
  const items = parts.flatMap((part) => (typeof part === "object" ? part.children : []));
  const seen = new Set(items.map((item) => quotationIn(item, citations)?.citation.document_id));
  return citations.filter(({ document_id: id }) => !seen.has(id) && seen.add(id));
}

/** An answer, which the server has turned from Markdown into a tree. */
export function Prose({ parts, citations }: Cited & { parts: readonly Part[] }) {
  const draw = (part: Part, key: number): ReactNode => {
    if (typeof part === "string") return part;
    if (typeof part === "number") return <Cite key={key} number={part} citations={citations} />;
    const { number, citation, words } = quotationIn(part, citations) ?? {};
    if (number && citation) {
      return (
        <li key={key} className="quotation">
          <Open place={citation} className="words" tabIndex={-1}>
            {words}
          </Open>
          <p>
            <Cite {...{ number, citations }} /> <Where place={citation} />
          </p>
        </li>
      );
    }
    return createElement(part.tag, { key }, part.children.map(draw));
  };
  return (
    <div className="prose" dir="auto">
      {parts.map(draw)}
    </div>
  );
}
