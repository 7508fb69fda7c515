/** The open cell: its quotes, a person's word on it, and the way to a full run of its question. */

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { go, pathOf, setParameters } from "../address";
import { type Api, api, body } from "../api/client";
import { moment, percent } from "../format";
import { Key } from "../parts/Key";
import { Failure } from "../parts/Notice";
import { Where } from "../parts/quotes";
import { unframed } from "../spans";
import { type Cell, type Row, useChange } from "./tables";

type Verdict = Omit<Api<"ReviewRequest">, "question">;

export function CellPanel({ row: { document_id, filename }, cell }: { row: Row; cell: Cell }) {
  const { question, status, outdated } = cell;
  const [typed, setTyped] = useState<string>();
  const reviewing = useChange((verdict: Verdict) =>
    body(
      api.POST("/api/v1/documents/{document_id}/reviews", {
        params: { path: { document_id } },
        body: { question, ...verdict },
      }),
    ),
  );
  const asking = useMutation({
    mutationFn: () =>
      body(
        api.POST("/api/v1/questions", {
          body: { question, documents: [document_id], sources: ["library"], paused: false },
        }),
      ),
    onSuccess: ({ run_id }) => go(pathOf("runs", run_id)),
  });
  const review = (verdict: Verdict) =>
    reviewing.mutate(verdict, { onSuccess: () => setTyped(undefined) });
  const close = () =>
    setParameters({ row: null, column: null, source: null, start: null, end: null });
  const error = reviewing.error ?? asking.error;
  return (
    <section className="cell-panel" aria-label="Cell">
      <header>
        <div>
          <h3 dir="auto">{question}</h3>
          <p className="label clipped">{`In ${filename}`}</p>
        </div>
        <Key className="quiet" icon="close" label="Close the cell" onClick={close} />
      </header>
      <div className="said" tabIndex={0}>
        {outdated && (
          <p className="warning">
            The document has changed since this cell was {outdated.kind} on {moment(outdated.at)}.
            It then said:{" "}
            <b>
              {outdated.short_answer ??
                (outdated.answered ? outdated.citations[0]?.quote : "not found")}
            </b>
          </p>
        )}
        <p>
          {cell.short_answer && <b dir="auto">{cell.short_answer}</b>}{" "}
          <span className="muted">{standing(cell)}</span>
        </p>
        {cell.citations.map((citation) => (
          <div key={citation.start} className="fact">
            <blockquote dir="auto">{unframed(citation.quote)}</blockquote>
            <Where place={citation} />
          </div>
        ))}
      </div>
      {error && <Failure error={error} />}
      {typed === undefined ? (
        <footer className="keys">
          {status === "read" && (
            <Key icon="check" primary onClick={() => review({ action: "confirm" })}>
              Confirm
            </Key>
          )}
          <Key
            icon="edit"
            onClick={() => setTyped(cell.short_answer ?? outdated?.short_answer ?? "")}
          >
            Correct
          </Key>
          {(status === "confirmed" || status === "corrected") && (
            <Key onClick={() => review({ action: "reset" })}>Undo</Key>
          )}
          <Key
            title="Ask this of the document in a full run, and watch each step"
            disabled={asking.isPending}
            onClick={() => asking.mutate()}
          >
            Why?
          </Key>
        </footer>
      ) : (
        <form
          className="keys"
          onSubmit={(event) => {
            event.preventDefault();
            review({ action: "correct", answer: typed });
          }}
        >
          <input
            autoFocus
            aria-label="The right answer"
            placeholder="Leave empty if the document does not say"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <Key type="submit" primary>
            Save
          </Key>
          <Key onClick={() => setTyped(undefined)}>Cancel</Key>
        </form>
      )}
    </section>
  );
}

function standing({ status, short_answer, answered, confidence, citations }: Cell): string {
  if (status === "pending") return "Not read yet.";
  if (status !== "read") return `${answered ? "" : "Not in the document. "}You ${status} this.`;
  if (short_answer) return confidence ? `${percent(confidence)}\u00a0sure` : "";
  if (answered) return "No few words answer it for sure. These are the likeliest passages.";
  return `Not found, though the document may still say it.${citations[0] ? " This comes closest." : ""}`;
}
