/** A document's words, each with a way to the place where they stand. */

import { type ComponentProps, createContext, type ReactNode, use } from "react";
import { Jump, useAddress } from "../address";
import { type Api, marksOf } from "../api/client";
import { useLabels } from "../api/library";
import { abridge, piecesOf } from "../../report/quote";
import { cut, type Span, tableRows, unframed } from "../spans";

type Place = Api<"Place">;
type Fact = Api<"QuotedFact">;

/** The run that read the documents, where it is not the one in the address. */
export const ReadBy = createContext<string | null>(null);

interface OpenProps extends Omit<ComponentProps<typeof Jump>, "set"> {
  place: Pick<Place, "document_id" | "start" | "end">;
}

/** A link that opens the source at these words. */
export function Open({ place, ...rest }: OpenProps) {
  const { document_id: source, start, end } = place;
  const shown = useAddress().searchParams;
  const isOpen = shown.get("source") === source && shown.get("start") === String(start);
  const set = { source, start, end, read_by: use(ReadBy) };
  return <Jump set={set} aria-current={isOpen || undefined} {...rest} />;
}

export function Where({ place }: { place: Place & { cells?: string | null } }) {
  const { document_id: id, filename, section, page, cells } = place;
  const label = useLabels()(id, filename);
  return (
    <Open place={place} className="place" title="Open the source at these words">
      <span className="file clipped">{label}</span>
      {page != null && <span>p. {page}</span>}
      {(cells ?? section) && <span className="section clipped">{cells ?? section}</span>}
    </Open>
  );
}

interface MarkedProps {
  text: string;
  origin?: number;
  spans: readonly (Span & { kind: string })[];
}

export function Marked({ text, origin = 0, spans }: MarkedProps) {
  return cut(unframed(text), origin, spans).map(({ text, within }, position) =>
    within.length === 0 ? (
      text.replace(/\s*\n\s*/g, "\n")
    ) : (
      <mark key={position} className={[...new Set(within.map(({ kind }) => kind))].join(" ")}>
        {text}
      </mark>
    ),
  );
}

interface CellsProps {
  text: string;
  origin: number;
  draw: (text: string, origin: number) => ReactNode;
}

/** A table in Markdown. */
export function Cells({ text, origin, draw }: CellsProps) {
  const rows = tableRows(unframed(text), origin);
  const width = Math.max(...rows.map((row) => row.length));
  return (
    <table className="quoted-table">
      <tbody>
        {rows.map((row, position) => (
          <tr key={position}>
            {row.map((cell) => (
              <td key={cell.start} colSpan={row.length > 1 ? 1 : width}>
                {draw(cell.text, cell.start)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Statement({ fact }: { fact: Fact }) {
  return (
    <span className="statement" dir="auto">
      <b>{fact.subject}</b> {fact.predicate} <b>{fact.object}</b>{" "}
      <span className="muted">{fact.circumstances}</span>
      {fact.caveats.map((caveat) => (
        <span key={caveat} className="tag" data-tag={caveat}>
          {caveat}
        </span>
      ))}
    </span>
  );
}

export function FactCard({ fact }: { fact: Fact }) {
  return (
    <article className="fact">
      <Statement fact={fact} />
      <blockquote dir="auto">
        {abridge(piecesOf(fact.quote, marksOf(fact))).map(({ text, role }, position) =>
          role ? (
            <mark key={position} className={role}>
              {text}
            </mark>
          ) : (
            text
          ),
        )}
      </blockquote>
      <Where place={fact.place} />
    </article>
  );
}

const KINDS: Partial<Record<string, string>> = {
  value: "different values",
  temporal: "different times",
  negation: "one denies the other",
};

export function Disagreement({ found }: { found: Api<"ShownContradiction"> }) {
  return (
    <article className="disagreement">
      <header>
        <h3 dir="auto">{found.subject}</h3>
        <span className="tag">{KINDS[found.kind] ?? found.kind}</span>
      </header>
      <div className="sides">
        {found.sides.map((side, position) => (
          <article key={position} className="fact">
            {found.superseded && (
              <span className="tag">{position ? "later, and supersedes it" : "earlier"}</span>
            )}
            <blockquote dir="auto">{side.quote}</blockquote>
            <Where place={side.place} />
          </article>
        ))}
      </div>
    </article>
  );
}
