/** What several views ask of the library. */

import { useQuery } from "@tanstack/react-query";
import { type Api, api, body, queries } from "./client";

/** The first part of the key of all that changes when a document comes or goes. */
export const LIBRARY = "library";
const HEARTBEAT_MS = 3000;
const READING_MS = 1000;

let revision: string | undefined;

/** Asked again and again, which is how every view keeps up with the library. */
export function useAbout() {
  return useQuery({
    queryKey: ["about"],
    queryFn: async () => {
      const about = await body(api.GET("/api/v1/library"));
      if (revision !== undefined && revision !== about.revision) libraryChanged();
      revision = about.revision;
      return about;
    },
    retry: false,
    refetchInterval: ({ state }) => (state.data?.reading ? READING_MS : HEARTBEAT_MS),
  });
}

export function useDocuments() {
  return useQuery({
    queryKey: [LIBRARY, "documents"],
    queryFn: () => body(api.GET("/api/v1/documents")),
  });
}

/** What a document is called wherever it is named. One that has left keeps its file's name. */
export function useLabels(): (id: string, filename: string) => string {
  const { data = NO_DOCUMENTS } = useDocuments();
  const labels = LABELS.get(data) ?? new Map(data.map((each) => [each.document_id, each.label]));
  LABELS.set(data, labels);
  return (id, filename) => labels.get(id) ?? filename;
}

const NO_DOCUMENTS: Api<"ListedDocument">[] = [];
const LABELS = new WeakMap<object, Map<string, string>>();

/** Renews what is in sight, and forgets the rest, which Back would show as it was. */
export function libraryChanged(): void {
  queries.removeQueries({ predicate: (query) => query.getObserversCount() === 0 });
  void queries.invalidateQueries({ queryKey: [LIBRARY] });
}
