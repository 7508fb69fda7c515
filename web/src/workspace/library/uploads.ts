/** Sending files. From then on the server keeps them, and the page only shows its list. */

import { useMutationState, useQuery } from "@tanstack/react-query";
import { type Api, api, body, queries, withFile } from "../api/client";
import { LIBRARY } from "../api/library";

export type Upload = Api<"ShownUpload">;

const UPLOADS = [LIBRARY, "uploads"];
const BUSY_MS = 700;
const IDLE_MS = 3000;

export function isUnread({ status }: Upload): boolean {
  return status === "waiting" || status === "running";
}

export function useUploads(): Upload[] {
  const { data } = useQuery({
    queryKey: UPLOADS,
    queryFn: () => body(api.GET("/api/v1/uploads")),
    refetchInterval: ({ state }) => (state.data?.some(isUnread) ? BUSY_MS : IDLE_MS),
    staleTime: 0,
  });
  return data ?? [];
}

/** The batches of files that this tab has yet to send, or could not. */
export function useSending() {
  return useMutationState({
    filters: { mutationKey: UPLOADS, predicate: ({ state }) => state.status !== "success" },
    select: ({ mutationId, state }) => ({
      id: mutationId,
      files: state.variables as File[],
      error: state.error,
    }),
  });
}

export function forgetSending(id: number): void {
  const cache = queries.getMutationCache();
  for (const each of cache.getAll()) if (each.mutationId === id) cache.remove(each);
}

export function upload(files: readonly File[], paused = false): void {
  // A reload would lose the files that are still in the browser.
  const warn = (event: Event) => event.preventDefault();
  addEventListener("beforeunload", warn);
  queries
    .getMutationCache()
    .build(queries, {
      mutationKey: UPLOADS,
      scope: { id: "uploads" },
      gcTime: Infinity,
      mutationFn: async (left: File[]) => {
        for (let file; (file = left[0]); left.shift()) {
          await send(file, paused);
          void renew();
        }
      },
    })
    .execute([...files])
    .catch(() => undefined)
    .finally(() => removeEventListener("beforeunload", warn));
}

function send(file: File, paused: boolean) {
  // The server hangs up on a file that is too large, and a browser then hides its reason.
  const limit = queries.getQueryData<Api<"About">>(["about"])?.max_document_size_mb ?? Infinity;
  const sent = file.size > limit * 2 ** 20 ? new File([], file.name) : file;
  return body(api.POST("/api/v1/uploads", withFile(sent, { paused, size: file.size })));
}

async function renew(): Promise<void> {
  const renewals = [UPLOADS, ["about"]].map((queryKey) =>
    queries.invalidateQueries({ queryKey }, { cancelRefetch: false }),
  );
  await Promise.all(renewals);
}

function named({ id }: Upload) {
  return { params: { path: { upload_id: id } } };
}

export async function answer(upload: Upload, given: Partial<Api<"UploadAnswer">>): Promise<void> {
  const request = { ...named(upload), body: { replaces: null, password: null, ...given } };
  await body(api.POST("/api/v1/uploads/{upload_id}", request)).finally(renew);
}

export async function dismiss(uploads: readonly Upload[]): Promise<void> {
  for (const each of uploads) await body(api.DELETE("/api/v1/uploads/{upload_id}", named(each)));
  await renew();
}
