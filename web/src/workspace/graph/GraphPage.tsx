import { useQuery } from "@tanstack/react-query";
import { Link, setParameters, useParameter, withParameters } from "../address";
import { api, body, PREFIX } from "../api/client";
import { LIBRARY, useDocuments } from "../api/library";
import { Key } from "../parts/Key";
import { Group, Title } from "../parts/layout";
import { Empty, Failure, Waiting } from "../parts/Notice";
import { NO_GRAPH_CHOICE } from "./choice";
import { Explorer } from "./Explorer";
import type { Graph, GraphSource, Part } from "./knowledge";

/** How many entities are fetched at first, and when the reader asks for more than those. */
const [SOME, MOST] = [1000, 20_000];
const THEMED = 3000;
const NOTHING: Graph = { themes: [], entities: [], relations: [], entity_count: 0, complete: true };

export function GraphPage() {
  const [document, after, before] = [
    useParameter("document"),
    useParameter("after"),
    useParameter("before"),
  ];
  const hide = useParameter("hide");
  const [show, theme] = [useParameter("show"), useParameter("theme")];
  const limit = Number(show) > SOME || hide || theme ? MOST : SOME;
  const filters = { document, after, before };
  const key = [LIBRARY, "graph", filters];
  const get = (query: Part | object) =>
    body(api.GET("/api/v1/graph", { params: { query: { ...filters, themes: false, ...query } } }));
  const graph = useQuery({
    queryKey: [...key, limit],
    queryFn: () => get({ limit }),
    // Only more of the same graph may stand in, and never another document's.
    placeholderData: (last, query) =>
      JSON.stringify(query?.queryKey[2]) === JSON.stringify(filters) ? last : undefined,
    staleTime: Infinity,
  });
  const themes = useQuery({
    queryKey: [LIBRARY, "themes", document],
    queryFn: () => body(api.GET("/api/v1/graph/themes", { params: { query: { document } } })),
    // The library's themes take a pass over its whole graph, so a large one waits to be asked.
    enabled: graph.isSuccess && (!!document || !!theme || graph.data.entity_count <= THEMED),
    staleTime: Infinity,
  });
  const source: GraphSource = {
    key,
    facts: (entity, offset) =>
      body(api.GET("/api/v1/graph/facts", { params: { query: { ...filters, entity, offset } } })),
    library: {
      part: (part) => get({ ...part, hide: "path" in part ? hide?.split(",") : undefined }),
      timeline: (entity) =>
        body(api.GET("/api/v1/graph/timeline", { params: { query: { ...filters, entity } } })),
    },
  };
  const findThemes = !themes.data && graph.isSuccess && (
    <Group title="Themes">
      {themes.isFetching ? (
        <Waiting>Finding the themes</Waiting>
      ) : (
        <Key onClick={() => void themes.refetch()}>Find the themes</Key>
      )}
    </Group>
  );
  const notice = () => {
    if (graph.error) return <Failure error={graph.error} />;
    if (!graph.data) return <Waiting>Drawing the graph</Waiting>;
    if (after ?? before) return <Empty title="No relation falls between these dates" />;
    return (
      <Empty title={document ? "This document names no entities" : "There is no graph yet"}>
        A graph is drawn from the entities that documents name.{" "}
        <Link to="/library">Add a document</Link> that has some.
      </Empty>
    );
  };
  return (
    <>
      <Title>Graph</Title>
      <Explorer
        graph={graph.data ?? NOTHING}
        themes={themes.data}
        findThemes={findThemes}
        source={source}
        notice={notice()}
        tools={<Filters {...filters} />}
      />
    </>
  );
}

function Filters({
  document,
  after,
  before,
}: Record<"document" | "after" | "before", string | null>) {
  const documents = useDocuments().data ?? [];
  return (
    <>
      <select
        aria-label="Graph of"
        value={document ?? ""}
        onChange={(event) => setParameters({ ...NO_GRAPH_CHOICE, document: event.target.value })}
      >
        <option value="">The whole library</option>
        {document && !documents.some(({ document_id }) => document_id === document) && (
          <option value={document}>A document that is not in the library</option>
        )}
        {documents.map(({ document_id, label }) => (
          <option key={document_id} value={document_id}>
            {label}
          </option>
        ))}
      </select>
      <Day name="after" label="From" value={after} />
      <Day name="before" label="To" value={before} />
      {documents.length > 0 && <ReportKey document={document} />}
    </>
  );
}

function Day({ name, label, value }: { name: string; label: string; value: string | null }) {
  return (
    <label className="choice label" title="The date of a fact, or else that of its document">
      {label}
      <input
        type="date"
        max="9999-12-31"
        ref={(input) => {
          if (input && input !== document.activeElement) input.value = value ?? "";
        }}
        // A year that is half typed starts with a zero.
        onChange={({ target }) =>
          target.value.startsWith("0") || setParameters({ [name]: target.value }, "replace")
        }
      />
    </label>
  );
}

/** Opens the report of a document, or of the library. */
export function ReportKey({ document }: { document: string | null }) {
  return (
    <a
      className="key report"
      href={withParameters(`${PREFIX}/report`, { document })}
      target="_blank"
      title={`The ${document ? "document" : "library"}'s report: one file that opens anywhere`}
    >
      Report
    </a>
  );
}
