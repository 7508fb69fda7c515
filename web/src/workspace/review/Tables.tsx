/** The kept review tables, and the way to a new one. */

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, pathOf } from "../address";
import { api, body } from "../api/client";
import { useDocuments } from "../api/library";
import { counted } from "../format";
import { Icon } from "../parts/Icon";
import { Title } from "../parts/layout";
import { Empty, Loaded } from "../parts/Notice";
import { type Draft, Setup } from "./Setup";
import { type Column, useTables } from "./tables";
import "./review.css";

export function Tables() {
  const tables = useTables();
  const documents = useDocuments();
  const sets = useQuery({
    queryKey: ["column-sets"],
    queryFn: () => body(api.GET("/api/v1/column-sets")),
  });
  const [draft, setDraft] = useState<Draft>();
  const start = (kind: string, columns: Column[]) => {
    const taken = new Set(tables.data?.map(({ name }) => name.toLowerCase()));
    let name = kind;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${kind} ${number}`;
    setDraft({ name, columns, documents: [], tags: [] });
  };
  return (
    <div className="review-tables">
      <Title>Tables</Title>
      <h2>Ask every document the same questions</h2>
      <p className="lead">One row a document, and each cell with the words that it rests on.</p>
      {documents.data?.length === 0 ? (
        <Empty title="The library is empty">
          <Link to="/">Add documents</Link> first, or drop them here.
        </Empty>
      ) : (
        <ul className="table-cards" aria-label="Start a table">
          {Object.entries(sets.data ?? {}).map(([set, columns]) => {
            const name = set.charAt(0).toUpperCase() + set.slice(1);
            return (
              <li key={set}>
                <button type="button" className="card" onClick={() => start(name, columns)}>
                  <b>{name}</b>
                  <span>{summary(columns)}</span>
                </button>
              </li>
            );
          })}
          <li>
            <button type="button" className="card own" onClick={() => start("Review", [])}>
              <b>
                <Icon name="plus" /> Your own questions
              </b>
              <span>Type them, or load a text file with one on each line</span>
            </button>
          </li>
        </ul>
      )}
      <Loaded query={tables}>
        {(kept) =>
          kept.length > 0 && (
            <>
              <h3>Your tables</h3>
              <ul className="table-cards">
                {kept.map(({ id, name, columns, documents, tags }) => (
                  <li key={id}>
                    <Link to={pathOf("tables", id)} className="card">
                      <b>{name}</b>
                      <span>{summary(columns)}</span>
                      <span className="label">
                        {counted(columns.length, "column")} ·{" "}
                        {documents.length > 0
                          ? counted(documents.length, "document")
                          : tags.join(", ") || "all documents"}
                      </span>
                    </Link>
                  </li>
                ))}
              </ul>
            </>
          )
        }
      </Loaded>
      {draft && <Setup draft={draft} onClose={() => setDraft(undefined)} />}
    </div>
  );
}

function summary(columns: Column[]): string {
  return columns.map(({ heading, question }) => heading || question).join(" · ");
}
