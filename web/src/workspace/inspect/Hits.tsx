/** What each back end found for a query, and how the lists became one. */

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { setParameters } from "../address";
import { type Api, api, body } from "../api/client";
import { duration } from "../format";
import { Group, Score, Table } from "../parts/layout";
import { Empty, Failure } from "../parts/Notice";
import type { JournalEvent } from "../run/watch";
import { unframed } from "../spans";
import { Cards } from "./Cards";

type Latencies = Partial<Record<string, Partial<Record<string, number>>>>;

interface Props {
  run: string;
  found: Api<"Found">;
  events: JournalEvent[];
}

export function Hits({ run, found, events }: Props) {
  const [position, setPosition] = useState(0);
  const [shown, setShown] = useState<string>();
  const opening = useMutation({
    mutationFn: (id: string) =>
      body(
        api.GET("/api/v1/runs/{run_id}/passage", {
          params: { path: { run_id: run }, query: { id } },
        }),
      ),
  });
  // Given here, the callback is dropped once another hit is chosen or the view is left.
  const open = (id: string) =>
    opening.mutate(id, {
      onSuccess: ({ document_id: source, start, end }) =>
        setParameters({ source, start, end, read_by: run }),
    });
  const asked = found.queries[position];
  if (!asked) return <Empty title="Nothing was searched for" />;
  const latencies = events.findLast(({ event }) => event === "searched")?.latency_ms as
    Latencies | undefined;
  const backend = asked.backends.find((each) => each.backend === shown);
  const log = new Map(asked.merge_log.map(({ id, ranks }) => [id, ranks]));
  const rankers = backend
    ? []
    : [...new Set(asked.merge_log.flatMap(({ ranks }) => Object.keys(ranks)))];
  const hits = (backend ?? asked).hits;
  return (
    <>
      <div className="strip top">
        <select
          className="whole"
          aria-label="Query"
          value={position}
          onChange={(event) => setPosition(Number(event.target.value))}
        >
          {found.queries.map(({ query }, at) => (
            <option key={at} value={at}>
              {at + 1}/{found.queries.length} · {query}
            </option>
          ))}
        </select>
      </div>
      <div className="rankers" role="group" aria-label="Back ends">
        <Ranker
          name={`merged by ${found.merge_strategy}`}
          count={asked.hits.length}
          isShown={!backend}
          onClick={() => setShown(undefined)}
        />
        {asked.backends.map(({ backend: name, hits, error }) => (
          <Ranker
            key={name}
            name={name}
            count={error ? "failed" : hits.length}
            milliseconds={latencies?.[asked.query]?.[name]}
            isShown={name === shown}
            onClick={() => setShown(name)}
          />
        ))}
      </div>
      {backend?.error && <Failure error={new Error(backend.error)} />}
      {opening.error && <Failure error={opening.error} />}
      {hits.length === 0 ? (
        <Empty title="No hits" />
      ) : (
        <Table
          columns={[
            "#",
            "Hit",
            ...rankers.map((name) => `#${name} rank`),
            backend ? "#Own score" : "#Score",
          ]}
        >
          {hits.map((hit, rank) => (
            <tr key={hit.id}>
              <td className="number muted">{rank + 1}</td>
              <td className="wide">
                <Hit hit={hit} onOpen={() => open(hit.id)} />
              </td>
              {rankers.map((name) => (
                <td key={name} className="number">
                  {log.get(hit.id)?.[name] ?? "·"}
                </td>
              ))}
              <td className="number">
                {backend ? hit.original_score.toPrecision(3) : <Score of={hit.score} />}
              </td>
            </tr>
          ))}
        </Table>
      )}
      <Group title="Named as sources" count={found.named.length}>
        {found.named.map(({ id }) => (
          <p key={id} className="mono">
            {id}
          </p>
        ))}
      </Group>
      <Cards cards={found.cards} />
    </>
  );
}

interface RankerProps {
  name: string;
  count: number | string;
  milliseconds?: number;
  isShown: boolean;
  onClick: () => void;
}

export function Ranker({ name, count, milliseconds, isShown, onClick }: RankerProps) {
  return (
    <button type="button" aria-pressed={isShown} onClick={onClick}>
      <span className="label">{name}</span> <b>{count}</b>{" "}
      {milliseconds !== undefined && (
        <span className="mono muted">in {duration(milliseconds / 1000)}</span>
      )}
    </button>
  );
}

function Hit({ hit, onOpen }: { hit: Api<"SearchHit">; onOpen: () => void }) {
  const { url, linked_by: link } = hit.metadata as { url?: string; linked_by?: string };
  return (
    <>
      {hit.document_id ? (
        <button type="button" className="whole title" dir="auto" onClick={onOpen}>
          {[hit.filename, hit.section].filter(Boolean).join(", ")}
        </button>
      ) : (
        <p className="title" dir="auto">
          {hit.title} <span className="mono muted">{url}</span>
        </p>
      )}{" "}
      {link && <span className="tag">via {link}</span>}
      <p className="snippet" dir="auto">
        {unframed(hit.text)}
      </p>
    </>
  );
}
