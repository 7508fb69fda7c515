/** What several views ask of runs. */

import { useQuery } from "@tanstack/react-query";
import { type Api, api, body } from "./client";

export type Run = Api<"RunView">;
export type Step = Api<"StepView">;

const LIST_MS = 4000;

export function useRuns() {
  return useQuery({
    queryKey: ["runs"],
    queryFn: () => body(api.GET("/api/v1/runs")),
    refetchInterval: ({ state }) =>
      state.data?.some(({ status }) => status === "running") ? LIST_MS : false,
    staleTime: 0,
  });
}

export function runQuery(id: string) {
  return {
    queryKey: ["run", id],
    queryFn: () => body(api.GET("/api/v1/runs/{run_id}", ofRun(id))),
  };
}

export function ofRun(id: string) {
  return { params: { path: { run_id: id } } };
}

export function hasEnded({ status }: Api<"RunInfo">): boolean {
  return status === "completed" || status === "partial";
}
