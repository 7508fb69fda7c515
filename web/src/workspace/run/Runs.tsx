import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { go, Link, pathOf, setParameters, useParameter } from "../address";
import { type Api, api, body, withFile } from "../api/client";
import { useRuns } from "../api/runs";
import { moment } from "../format";
import { FileKey, Key } from "../parts/Key";
import { Pane, Some, Table, Title } from "../parts/layout";
import { Empty, Failure, Loaded } from "../parts/Notice";
import { Status, statusOf } from "./Status";
import { spoken } from "./steps";

export function Runs() {
  const runs = useRuns();
  const kind = useParameter("kind") ?? "";
  const [ticked, setTicked] = useState<string[]>([]);
  const importing = useMutation({
    mutationFn: (file: File) => body(api.POST("/api/v1/imports", withFile(file))),
    onSuccess: ({ run_id }) => go(pathOf("runs", run_id)),
  });
  const tick = (id: string) =>
    setTicked(
      ticked.includes(id) ? ticked.filter((each) => each !== id) : [...ticked.slice(-1), id],
    );
  const tools = (
    <>
      <select
        aria-label="Kind of run"
        value={kind}
        onChange={(event) => setParameters({ kind: event.target.value })}
      >
        <option value="">All runs</option>
        <option value="research">Questions</option>
        <option value="analysis">Analyses</option>
      </select>
      <Key
        icon="compare"
        shortcut="D"
        disabled={ticked.length < 2}
        onClick={() => go(pathOf("runs", ...ticked))}
      >
        Compare two
      </Key>
      <FileKey
        icon="import"
        shortcut="I"
        accept=".zip"
        onFiles={([file]) => file && importing.mutate(file)}
      >
        Import
      </FileKey>
    </>
  );
  return (
    <>
      <Title>Runs</Title>
      <Pane title="Runs" tools={tools}>
        {importing.error && <Failure error={importing.error} />}
        <Loaded query={runs}>
          {(all) => {
            const listed = all.filter((run) => !kind || run.kind === kind);
            return listed.length > 0 ? (
              <RunList runs={listed} first={100} ticking={{ ticked, tick }} />
            ) : (
              <Empty title="Nothing has run yet">
                <Link to="/">Ask a question</Link> or <Link to="/library">add a document</Link>.
                Each run is recorded, so it can be replayed, forked and compared.
              </Empty>
            );
          }}
        </Loaded>
      </Pane>
    </>
  );
}

interface ListProps {
  runs: Api<"RunInfo">[];
  first: number;
  ticking?: { ticked: string[]; tick: (id: string) => void };
}

export function RunList({ runs, first, ticking }: ListProps) {
  const columns = ["Run", "Question or file", "Status", "Started"];
  return (
    <Some of={runs} first={first}>
      {(shown) => (
        <Table columns={ticking ? ["Pick", ...columns] : columns}>
          {shown.map((run) => (
            <tr key={run.run_id}>
              {ticking && (
                <td>
                  <input
                    type="checkbox"
                    className="above"
                    aria-label={`Compare ${run.run_id}`}
                    checked={ticking.ticked.includes(run.run_id)}
                    onChange={() => ticking.tick(run.run_id)}
                  />
                </td>
              )}
              <td className="mono muted">{run.run_id}</td>
              <td className="wide">
                <Link to={pathOf("runs", run.run_id)} className="whole" dir="auto">
                  {run.title}
                </Link>{" "}
                {run.imported && <span className="tag">imported</span>}{" "}
                {run.forked_at && <span className="tag">fork at {spoken(run.forked_at)}</span>}
                {run.answer && (
                  <p className="muted" dir="auto">
                    {run.answer}
                  </p>
                )}
                {run.changes.map((change) => (
                  <p key={change} className="mono muted">
                    with {change}
                  </p>
                ))}
              </td>
              <td>
                <Status of={statusOf(run)} />
              </td>
              <td className="mono muted">{moment(run.created_at)}</td>
            </tr>
          ))}
        </Table>
      )}
    </Some>
  );
}
