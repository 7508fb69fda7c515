import { useQuery } from "@tanstack/react-query";
import { api, body } from "../api/client";
import { figure } from "../format";
import { Level } from "../parts/layout";

export function useDownloads() {
  return useQuery({
    queryKey: ["downloads"],
    queryFn: () => body(api.GET("/api/v1/downloads")),
    refetchInterval: ({ state }) => (state.data?.total_mb || state.data?.needed_mb ? 1000 : 4000),
    retry: false,
  }).data;
}

export function megabytes(size: number): string {
  return size < 1000 ? `${figure(size)} MB` : `${(size / 1000).toFixed(1)} GB`;
}

/** Shown over every view while a local model is fetched, whatever work has asked for it. */
export function Downloads() {
  const { total_mb: total = 0, received_mb: received = 0 } = useDownloads() ?? {};
  if (!total) return null;
  return (
    <div className="downloads" role="status">
      <p>
        <b>{received < total ? "Downloading a model" : "Preparing a model"}</b>{" "}
        <span className="muted">This happens once, and the work then goes on by itself.</span>
      </p>
      <span>
        {megabytes(received)} of {megabytes(total)}
      </span>
      <Level of={received / total} />
    </div>
  );
}
