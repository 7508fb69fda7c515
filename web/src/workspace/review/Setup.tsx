/** A table's name, columns and documents. */

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { go, pathOf } from "../address";
import { api, body, withFile } from "../api/client";
import { useDocuments } from "../api/library";
import { FormDialog } from "../parts/Dialog";
import { FileKey } from "../parts/Key";
import { Failure } from "../parts/Notice";
import { at, type Column, type Table, useChange } from "./tables";

export type Draft = Pick<Table, "name" | "columns" | "documents" | "tags"> & { id?: string };

const ALL = "[]";
const CHOSEN = "chosen";

function asLines(columns: Column[]): string {
  return columns
    .map((each) => [each.heading, each.question].filter(Boolean).join(" | "))
    .join("\n");
}

export function Setup({ draft, onClose }: { draft: Draft; onClose: () => void }) {
  const all = useDocuments().data ?? [];
  const [name, setName] = useState(draft.name);
  const [lines, setLines] = useState(asLines(draft.columns));
  const [scope, setScope] = useState(draft.documents[0] ? CHOSEN : JSON.stringify(draft.tags));
  const [chosen, setChosen] = useState(draft.documents);
  const tagged = new Set(
    [draft.tags, ...all.flatMap(({ tags }) => tags.map((tag) => [tag]))].map((tags) =>
      JSON.stringify(tags),
    ),
  );
  const loading = useMutation({
    mutationFn: (file: File) => body(api.POST("/api/v1/columns", withFile(file))),
    onSuccess: (columns) => setLines([lines.trim(), asLines(columns)].join("\n").trim()),
  });
  const saving = useChange(() => {
    const request = {
      name,
      questions: lines.split("\n"),
      documents: scope === CHOSEN ? chosen : [],
      tags: scope === CHOSEN ? [] : (JSON.parse(scope) as string[]),
    };
    return draft.id
      ? body(api.PUT("/api/v1/tables/{table_id}", { ...at(draft.id), body: request }))
      : body(api.POST("/api/v1/tables", { body: request }));
  });
  const save = () =>
    saving.mutate(undefined, {
      onSuccess: ({ id }) => {
        onClose();
        go(pathOf("tables", id));
      },
    });
  const isReady = name.trim() && lines.trim() && (scope !== CHOSEN || chosen.length > 0);
  return (
    <FormDialog
      title={draft.id ? "Change the table" : "New table"}
      action={draft.id ? "Save" : "Make the table"}
      work={saving}
      onSubmit={isReady ? save : undefined}
      onClose={onClose}
    >
      <label className="field">
        <span className="label">Name</span>
        <input value={name} maxLength={120} onChange={({ target }) => setName(target.value)} />
      </label>
      <label className="field table-questions">
        <span className="label">Questions, one a line</span>
        <textarea
          data-first
          value={lines}
          placeholder={"When is the rent due?\nDeposit | How large is the deposit?"}
          onChange={({ target }) => setLines(target.value)}
        />
      </label>
      <div className="keys">
        <FileKey icon="import" onFiles={([file]) => file && loading.mutate(file)}>
          Add from a file
        </FileKey>
      </div>
      {loading.error && <Failure error={loading.error} />}
      <label className="field">
        <span className="label">Rows</span>
        <select value={scope} onChange={({ target }) => setScope(target.value)}>
          {[...tagged.add(ALL)]
            .sort()
            .reverse()
            .map((tags) => (
              <option key={tags} value={tags}>
                {tags === ALL
                  ? "All documents, and any that are added"
                  : `Those tagged ${(JSON.parse(tags) as string[]).join(" and ")}`}
              </option>
            ))}
          <option value={CHOSEN}>Those that I choose</option>
        </select>
      </label>
      {scope === CHOSEN && (
        <fieldset className="table-documents" aria-label="Documents">
          {all.map(({ document_id: id, label }) => (
            <label key={id} className="choice">
              <input
                type="checkbox"
                checked={chosen.includes(id)}
                onChange={({ target }) =>
                  setChosen(target.checked ? [...chosen, id] : chosen.filter((each) => each !== id))
                }
              />
              {label}
            </label>
          ))}
        </fieldset>
      )}
    </FormDialog>
  );
}
