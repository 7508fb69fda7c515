import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { go, Link, pathOf, withParameters } from "../address";
import { type Api, api, body } from "../api/client";
import { LIBRARY, libraryChanged, useLabels } from "../api/library";
import { words } from "../format";
import { ReportKey } from "../graph/GraphPage";
import { FormDialog } from "../parts/Dialog";
import { Key } from "../parts/Key";
import { Group, Some } from "../parts/layout";
import { Loaded, Warnings } from "../parts/Notice";
import { Open } from "../parts/quotes";

interface Props {
  id: string;
  /** Is given what the removal could not reach. */
  onRemoved: (missing: string[]) => void;
}

export function Details({ id, onRemoved }: Props) {
  const [isRemoving, setRemoving] = useState(false);
  const query = useQuery({
    queryKey: [LIBRARY, "document", id],
    queryFn: () =>
      body(api.GET("/api/v1/documents/{document_id}", { params: { path: { document_id: id } } })),
  });
  return (
    <Loaded query={query}>
      {(document) => (
        <>
          <div className="heading">
            <div>
              <p className="label">
                {[
                  document.format.toUpperCase(),
                  document.language,
                  words(document.document_type),
                ].join(" · ")}
              </p>
              <h2 dir="auto">{document.title}</h2>
            </div>
          </div>
          <div className="keys">
            <Open place={{ document_id: id, start: 0, end: 0 }} className="key">
              Read
            </Open>
            <Link to={withParameters("/graph", { document: id })} className="key">
              Graph
            </Link>
            <ReportKey document={id} />
            <Link to={pathOf("runs", document.run_id)} className="key">
              Run
            </Link>
            <Key onClick={() => setRemoving(true)}>Remove</Key>
          </div>
          <Warnings messages={document.warnings} />
          {document.summary && (
            <Group title="Summary">
              <p className="quoted" dir="auto">
                {document.summary}
              </p>
            </Group>
          )}
          <Group title="Themes" count={document.themes.length}>
            <Some of={document.themes} first={6}>
              {(shown) =>
                shown.map(({ name, description, community_id: theme }, position) => (
                  <div key={position} className="theme" dir="auto">
                    <Link to={withParameters("/graph", { document: id, theme })}>
                      <b>{name}</b>
                    </Link>
                    <p className="snippet">{description}</p>
                  </div>
                ))
              }
            </Some>
          </Group>
          {isRemoving && <Remove {...{ document, onRemoved }} onClose={() => setRemoving(false)} />}
        </>
      )}
    </Loaded>
  );
}

interface RemoveProps extends Pick<Props, "onRemoved"> {
  document: Api<"DocumentDetails">;
  onClose: () => void;
}

function Remove({ document, onRemoved, onClose }: RemoveProps) {
  const [purge, setPurge] = useState(false);
  const { document_id, filename } = document;
  const labelOf = useLabels();
  const removing = useMutation({
    mutationFn: () =>
      body(
        api.DELETE("/api/v1/documents/{document_id}", {
          params: { path: { document_id }, query: { purge } },
        }),
      ),
    onSuccess: ({ missing }) => {
      onRemoved(missing);
      onClose();
      go("/library", "replace");
      libraryChanged();
    },
  });
  return (
    <FormDialog
      title={`Remove ${labelOf(document_id, filename)}?`}
      action="Remove"
      work={removing}
      onSubmit={removing.mutate}
      onClose={onClose}
    >
      <p>
        It leaves the search, the graph and new answers
        {["eml", "msg"].includes(document.format) && ", and so do its attachments"}. Your own file
        is not touched.
      </p>
      <label className="choice">
        <input type="checkbox" checked={purge} onChange={() => setPurge(!purge)} />
        Also erase its analyses, its cells in tables, and the answers that quoted it, with their
        follow-ups. This cannot be undone.
      </label>
    </FormDialog>
  );
}
