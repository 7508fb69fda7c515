/** The source of any citation, claim or edge, open at its words. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState, useSyncExternalStore } from "react";
import { setParameters, useParameter } from "../address";
import { type Api, api, body } from "../api/client";
import { LIBRARY, useLabels } from "../api/library";
import { Dialog } from "../parts/Dialog";
import { Key } from "../parts/Key";
import { Loaded, Warnings } from "../parts/Notice";
import { Statement } from "../parts/quotes";
import { overlaps, type Span } from "../spans";
import { Page } from "./Page";
import { Text } from "./Text";

/** In characters: what is shown on either side of the words, and the most at once. */
const CONTEXT = 5000;
const LONGEST = 50_000;

const OUTDATED = "This is the version that was read then. The document has since been replaced";

const WIDE = matchMedia("(width >= 1000px)");

function onResize(notify: () => void): () => void {
  WIDE.addEventListener("change", notify);
  return () => WIDE.removeEventListener("change", notify);
}

export function Source({ run, mayDock }: { run: string | undefined; mayDock: boolean }) {
  const id = useParameter("source");
  const readBy = useParameter("read_by") ?? run;
  const words = { start: offset(useParameter("start")), end: offset(useParameter("end")) };
  const docked = useSyncExternalStore(onResize, () => WIDE.matches) && mayDock;
  return id && <Reader key={`${id} ${String(docked)}`} run={readBy} {...{ id, words, docked }} />;
}

function offset(parameter: string | null): number {
  return Math.max(0, Number.parseInt(parameter ?? "") || 0);
}

function around({ start, end }: Span): Span {
  return { start: Math.max(0, start - CONTEXT), end: end + CONTEXT };
}

function choose({ start, end }: Span): void {
  setParameters({ start, end }, "replace");
}

function close(): void {
  setParameters({ source: null, start: null, end: null, read_by: null });
}

interface ReaderProps {
  id: string;
  run: string | undefined;
  words: Span;
  docked: boolean;
}

function Reader({ id, run, words, docked }: ReaderProps) {
  const [range, setRange] = useState(() => around(words));
  const [openedAt, setOpenedAt] = useState(words.start);
  if (openedAt !== words.start) {
    setOpenedAt(words.start);
    if (words.start < range.start || words.end > range.end) setRange(around(words));
  }
  const q = useParameter("q") ?? undefined;
  const [showsPage, setShowsPage] = useState(!q && WIDE.matches);
  const labelOf = useLabels();
  const stretch = useQuery({
    queryKey: [LIBRARY, "text", id, run, range, q],
    queryFn: () =>
      body(
        api.GET("/api/v1/documents/{document_id}/text", {
          params: { path: { document_id: id }, query: { ...range, run, q } },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  const earlier = () => {
    const start = Math.max(0, range.start - 2 * CONTEXT);
    setRange({ start, end: Math.min(range.end, start + LONGEST) });
  };
  const later = () => {
    const end = range.end + 2 * CONTEXT;
    setRange({ start: Math.max(range.start, end - LONGEST), end });
  };
  const jump = (start: number) => {
    setRange(around({ start, end: start }));
    choose({ start, end: start });
  };
  const { data } = stretch;
  return (
    <Dialog
      title={data ? labelOf(id, data.filename) : "Source"}
      className={data?.has_pages ? "source paged" : "source"}
      onClose={close}
      docked={docked}
      tools={
        data && (
          <>
            <Sections text={data} at={words.start} onChoose={jump} />
            {data.has_pages && (
              <Key className="turning" onClick={() => setShowsPage(!showsPage)}>
                {showsPage ? "Show text" : "Show page"}
              </Key>
            )}
          </>
        )
      }
    >
      {data?.is_outdated && <Warnings messages={[OUTDATED]} />}
      <Loaded query={stretch}>
        {(text) => {
          const facts = text.facts.filter(({ place }) => overlaps(place, words));
          const page = pageAt(text, words.start);
          return (
            <div className="reader" data-shows={text.has_pages && showsPage ? "page" : "text"}>
              <div className="words">
                <Text
                  key={String(showsPage)}
                  {...{ text, words, earlier, later }}
                  onChoose={choose}
                />
                {facts.length > 0 && (
                  <details className="claimed" open={!docked} tabIndex={0}>
                    <summary className="label">What these words state</summary>
                    <ul aria-label="Claims in these words">
                      {facts.map((fact) => (
                        <li key={fact.id}>
                          <Statement fact={fact} />
                        </li>
                      ))}
                    </ul>
                  </details>
                )}
              </div>
              {text.has_pages && (
                <Page
                  key={`${words.start} ${String(showsPage)}`}
                  {...{ id, run, words }}
                  first={page}
                />
              )}
            </div>
          );
        }}
      </Loaded>
    </Dialog>
  );
}

function pageAt({ pages }: Api<"Stretch">, at: number): number {
  return pages.findLast(({ start }) => start <= at)?.number ?? pages[0]?.number ?? 1;
}

interface SectionsProps {
  text: Api<"Stretch">;
  at: number;
  onChoose: (start: number) => void;
}

function Sections({ text: { sections }, at, onChoose }: SectionsProps) {
  if (sections.length < 2) return null;
  const current = sections.findLast(({ start_position }) => start_position <= at);
  return (
    <select
      aria-label="Section"
      value={current?.start_position ?? 0}
      onChange={(event) => onChoose(Number(event.target.value))}
    >
      {sections[0]?.start_position !== 0 && <option value={0}>The beginning</option>}
      {sections.map(({ title, level, start_position }, position) => (
        <option key={position} value={start_position}>
          {"\u2003".repeat(Math.max(0, level - 1)) + title}
        </option>
      ))}
    </select>
  );
}
