import { useQuery } from "@tanstack/react-query";
import { Link, setParameters, useParameter } from "../address";
import { api, body } from "../api/client";
import { LIBRARY, useDocuments } from "../api/library";
import { Title } from "../parts/layout";
import { Empty, Loaded } from "../parts/Notice";
import { Explorer, NO_GRAPH_CHOICE } from "./Explorer";

export function GraphPage() {
  const document = useParameter("document");
  const documents = useDocuments().data ?? [];
  const key = [LIBRARY, "graph", document];
  const graph = useQuery({
    queryKey: key,
    queryFn: () => body(api.GET("/api/v1/graph", { params: { query: { document } } })),
    refetchOnWindowFocus: false,
  });
  const fetch = (entity: string[], offset: number) =>
    body(api.GET("/api/v1/graph/facts", { params: { query: { document, entity, offset } } }));
  const choice = (
    <select
      aria-label="Graph of"
      value={document ?? ""}
      onChange={(event) => setParameters({ ...NO_GRAPH_CHOICE, document: event.target.value })}
    >
      <option value="">The whole library</option>
      {documents.map(({ document_id, filename }) => (
        <option key={document_id} value={document_id}>
          {filename}
        </option>
      ))}
    </select>
  );
  return (
    <>
      <Title>Graph</Title>
      <Loaded query={graph} waiting="Joining the entities">
        {(data) =>
          data.entities.length > 0 ? (
            <Explorer graph={data} facts={{ key, fetch }} tools={choice} />
          ) : (
            <Empty title="There is no graph yet">
              It is drawn from the entities that documents name.{" "}
              <Link to="/library">Add a document</Link> that has some.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
