import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, setParameters, useParameter, withParameters } from "../address";
import { type Api, api, body } from "../api/client";
import { LIBRARY } from "../api/library";
import { Ranker } from "../inspect/Hits";
import { Key } from "../parts/Key";
import { Pane, Score, Title } from "../parts/layout";
import { Empty, Failure, Loaded, Warnings } from "../parts/Notice";
import { Cells, Marked, Open, Where } from "../parts/quotes";

export function Search() {
  const q = useParameter("q") ?? "";
  const query = useQuery({
    queryKey: [LIBRARY, "search", q],
    queryFn: () => body(api.GET("/api/v1/search", { params: { query: { q } } })),
    enabled: q !== "",
    refetchOnWindowFocus: false,
  });
  const asking = q && (
    <Link to={withParameters("/", { q })} className="key">
      Ask this instead
    </Link>
  );
  return (
    <>
      <Title>Search</Title>
      <Box key={q} q={q} />
      <Pane title="Passages" tools={asking}>
        {q ? (
          <Loaded query={query} waiting="Searching">
            {(found) => <Results found={found} />}
          </Loaded>
        ) : (
          <Empty title="Search the library">
            Words, meaning and the graph each rank the passages, and their lists are merged.
          </Empty>
        )}
      </Pane>
    </>
  );
}

function Box({ q }: { q: string }) {
  const [typed, setTyped] = useState(q);
  return (
    <form
      className="query"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        setParameters({ q: typed.trim(), backend: null });
      }}
    >
      <input
        type="search"
        aria-label="Search for"
        aria-keyshortcuts="/"
        placeholder="Words, a name or a question"
        dir="auto"
        autoFocus
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Key type="submit" primary>
        Search
      </Key>
    </form>
  );
}

function Words({ of: { text, highlights } }: { of: Api<"SearchHit"> }) {
  const spans = highlights.map(([start = 0, end = 0]) => ({ start, end, kind: "found" }));
  const draw = (text: string, origin: number) => <Marked {...{ text, origin, spans }} />;
  return /^\|.*\|$/m.test(text) ? <Cells {...{ text, draw }} origin={0} /> : draw(text, 0);
}

function Results({ found }: { found: Api<"SearchResponse"> }) {
  const shown = useParameter("backend");
  const backend = found.backends.find((each) => each.backend === shown);
  const log = new Map(found.merge_log.map(({ id, ranks }) => [id, ranks]));
  const { hits } = backend ?? found;
  return (
    <div className="column">
      <div className="rankers" role="group" aria-label="Back ends">
        <Ranker
          name="merged"
          count={found.hits.length}
          isShown={!backend}
          onClick={() => setParameters({ backend: null })}
        />
        {found.backends.map((each) => (
          <Ranker
            key={each.backend}
            name={each.backend}
            count={each.error ? "failed" : each.hits.length}
            milliseconds={each.latency_ms}
            isShown={each === backend}
            onClick={() => setParameters({ backend: each.backend })}
          />
        ))}
      </div>
      <Warnings messages={found.warnings} />
      {backend?.error && <Failure error={new Error(backend.error)} />}
      {hits.length === 0 && (
        <Empty title="Nothing was found">
          Try other words, or <Link to="/library">add documents</Link>.
        </Empty>
      )}
      <ol>
        {hits.map((hit, position) => (
          <li key={hit.id} className="hit">
            <span className="mono muted">{position + 1}</span>
            <Where place={hit} />
            <Score of={hit.score} />
            <Open place={hit} className="quoted" dir="auto">
              <Words of={hit} />
            </Open>
            <p className="mono muted">
              {[
                ...Object.entries(log.get(hit.id) ?? {}).map(([name, rank]) => `${name} #${rank}`),
                ...hit.connections.flatMap(({ name, filename }) =>
                  name ? `linked to ${filename} by ${name}` : [],
                ),
              ].join(" · ")}
            </p>
          </li>
        ))}
      </ol>
    </div>
  );
}
