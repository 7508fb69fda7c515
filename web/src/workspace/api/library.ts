/** What several views ask of the library. */

import { useQuery } from "@tanstack/react-query";
import { api, body, queries } from "./client";

/** The first part of the key of all that changes when a document comes or goes. */
export const LIBRARY = "library";
const HEARTBEAT_MS = 3000;

export function useAbout() {
  return useQuery({
    queryKey: ["about"],
    queryFn: () => body(api.GET("/api/v1/library")),
    retry: false,
    refetchInterval: HEARTBEAT_MS,
  });
}

export function useDocuments() {
  return useQuery({
    queryKey: [LIBRARY, "documents"],
    queryFn: () => body(api.GET("/api/v1/documents")),
  });
}

export function libraryChanged(): void {
  void queries.invalidateQueries({ queryKey: [LIBRARY] });
}
