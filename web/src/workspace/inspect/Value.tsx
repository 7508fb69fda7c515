/** A step's output or a run's input, in the view that is made for its kind. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useDeferredValue, useState } from "react";
import { api, body } from "../api/client";
import type { Run } from "../api/runs";
import { Explorer } from "../graph/Explorer";
import { Empty, Loaded } from "../parts/Notice";
import { Pager } from "../parts/Pager";
import { Meters, State } from "../run/Reasoning";
import { stepsOf } from "../run/steps";
import type { JournalEvent } from "../run/watch";
import { Boundary } from "../shell/Boundary";
import { Answer } from "./Answer";
import { Hits } from "./Hits";
import { Merges } from "./Merges";
import { Claims, Documents } from "./Passages";
import { Plan } from "./Plan";
import { Sheet } from "./Sheet";

interface Props {
  run: Run;
  name: string;
  /** The events of the step that gave it. */
  events?: JournalEvent[];
}

export function Value({ run, name, events = [] }: Props) {
  const [offset, setOffset] = useState(0);
  const [table, setTable] = useState<string>();
  const [typed, setTyped] = useState("");
  const find = useDeferredValue(typed);
  const path = { run_id: run.run_id, name };
  // A restarted step keeps its name, but not its record.
  const key = ["value", path, stepsOf(run).find((step) => step.name === name)];
  const query = useQuery({
    queryKey: [...key, offset, find, table],
    queryFn: ({ signal }) =>
      body(
        api.GET("/api/v1/runs/{run_id}/values/{name}", {
          params: { path, query: { offset, find, table } },
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
  const facts = (entity: string[], offset: number) =>
    body(
      api.GET("/api/v1/runs/{run_id}/values/{name}/facts", {
        params: { path, query: { entity, offset } },
      }),
    );
  const chooseTable = (chosen: string) => {
    setTable(chosen);
    setOffset(0);
  };

  const draw = (exhibit: NonNullable<typeof query.data>) => {
    switch (exhibit.kind) {
      case "queries":
        return <Plan plan={exhibit.plan} />;
      case "hits":
        return <Hits run={run.run_id} found={exhibit.found} events={events} />;
      case "documents":
        return <Documents {...exhibit} />;
      case "claims":
        return <Claims {...exhibit} />;
      case "merges":
        return <Merges {...exhibit} />;
      case "answer":
        return <Answer {...exhibit} />;
      case "sheet":
        return <Sheet sheet={exhibit} onTable={chooseTable} />;
      case "graph":
        return <Empty title="The graph is empty">No claim names an entity.</Empty>;
      case "state":
        return exhibit.state.iteration === 0 ? (
          <Empty title="Nothing is known yet">The first loop starts from the question alone.</Empty>
        ) : (
          <>
            <Meters of={exhibit.state} />
            <State state={exhibit.state} />
          </>
        );
    }
  };
  return (
    <Boundary>
      <Loaded query={query}>
        {(exhibit) =>
          exhibit.kind === "graph" && exhibit.graph.entities.length > 0 ? (
            <Explorer graph={exhibit.graph} themes={exhibit.graph.themes} source={{ key, facts }} />
          ) : (
            <>
              <div className="body" key={offset} tabIndex={0} data-exhibit={exhibit.kind}>
                {draw(exhibit)}
              </div>
              {"paging" in exhibit && (typed || exhibit.paging.total > 0) && (
                <div className="strip">
                  <input
                    type="search"
                    aria-label="Filter"
                    aria-keyshortcuts="/"
                    placeholder="Filter"
                    value={typed}
                    onChange={(event) => {
                      setTyped(event.target.value);
                      setOffset(0);
                    }}
                  />
                  <Pager paging={exhibit.paging} onTurn={setOffset} />
                </div>
              )}
            </>
          )
        }
      </Loaded>
    </Boundary>
  );
}
