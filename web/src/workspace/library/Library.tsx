import { useState } from "react";
import { Link, pathOf } from "../address";
import { useDocuments } from "../api/library";
import { figure, moment } from "../format";
import { Figures, Pane, Some, Table, Title } from "../parts/layout";
import { Empty, Loaded, Warnings } from "../parts/Notice";
import { Details } from "./Details";
import { Tray } from "./Tray";

export function Library({ selected }: { selected: string | undefined }) {
  const documents = useDocuments();
  const [typed, setTyped] = useState("");
  const [leftOver, setLeftOver] = useState<string[]>([]);
  const all = documents.data ?? [];
  const wanted = typed.trim().toLowerCase();
  const listed = all
    .filter(({ label, title }) => `${label} ${title}`.toLowerCase().includes(wanted))
    .sort((a, b) => b.analyzed_at.localeCompare(a.analyzed_at));
  const shown = selected ?? listed[0]?.document_id;
  const filter = (
    <input
      type="search"
      aria-label="Filter the documents"
      aria-keyshortcuts="/"
      placeholder="Filter by name"
      value={typed}
      onChange={(event) => setTyped(event.target.value)}
    />
  );
  return (
    <div className="split library" data-chosen={selected !== undefined}>
      <Pane title="Documents" tools={filter}>
        <Title>Library</Title>
        <Tray />
        <Warnings messages={leftOver} />
        <Loaded query={documents}>
          {() =>
            listed.length === 0 ? (
              <Empty
                title={all.length === 0 ? "The library is empty" : "No document has that name"}
              >
                {all.length === 0 &&
                  "Each file becomes a graph of facts that point at their words."}
              </Empty>
            ) : (
              <>
                <Figures
                  of={[
                    ["Documents", listed.length],
                    ["Claims", listed.reduce((sum, { claim_count }) => sum + claim_count, 0)],
                  ]}
                />
                <Some of={listed} first={100}>
                  {(some) => (
                    <Table columns={["Document", "#Claims", "#Entities", "Analysed"]}>
                      {some.map((each) => (
                        <tr key={each.document_id}>
                          <td className="wide">
                            <Link
                              to={pathOf("library", each.document_id)}
                              className="whole"
                              aria-current={each.document_id === shown}
                            >
                              <b>{each.label}</b>
                            </Link>{" "}
                            {each.degraded && <span className="tag">incomplete</span>}
                            <p className="snippet" dir="auto">
                              {each.title !== each.filename && each.title}
                            </p>
                          </td>
                          <td className="number" data-column="Claims">
                            {figure(each.claim_count)}
                          </td>
                          <td className="number" data-column="Entities">
                            {figure(each.entity_count)}
                          </td>
                          <td className="mono muted">{moment(each.analyzed_at)}</td>
                        </tr>
                      ))}
                    </Table>
                  )}
                </Some>
              </>
            )
          }
        </Loaded>
      </Pane>
      <Pane title="Document">
        {shown ? (
          <Details key={shown} id={shown} onRemoved={setLeftOver} />
        ) : (
          <Empty title="No document is chosen" />
        )}
      </Pane>
    </div>
  );
}
