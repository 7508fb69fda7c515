/** The files that this tab has been given. They outlive the view in which they were dropped. */

import { useSyncExternalStore } from "react";
import { type Api, api, body, Problem, queries, withFile } from "../api/client";
import { bytes } from "../format";

export interface Upload {
  key: number;
  file: File;
  /** The file's, or that of one document in it. */
  name: string;
  runId?: string;
  error?: Error;
  /** Its run once that has paused or ended. The queries forget it after a minute. */
  settled?: Api<"RunView">;
}

interface Options {
  password?: string;
  paused?: boolean;
}

let uploads: Upload[] = [];
let count = 0;
let line = Promise.resolve();
const listeners = new Set<() => void>();

function set(next: Upload[]): void {
  uploads = next;
  for (const notify of listeners) notify();
}

function subscribe(notify: () => void): () => void {
  listeners.add(notify);
  return () => listeners.delete(notify);
}

export function useUploads(): Upload[] {
  return useSyncExternalStore(subscribe, () => uploads);
}

export function update(key: number, changes: Partial<Upload>): void {
  set(uploads.map((each) => (each.key === key ? { ...each, ...changes } : each)));
}

export function dismiss(key: number): void {
  set(uploads.filter((each) => each.key !== key));
}

/** Files are sent one at a time, and the server analyses them in that order. */
export function upload(files: readonly File[], options: Options = {}): void {
  for (const file of files) {
    const key = ++count;
    set([...uploads, { key, file, name: file.name }]);
    line = line
      .then(() => send(file, options))
      .then(
        ({ documents }) => expand(key, documents),
        (error: unknown) => update(key, { error: error as Error }),
      );
  }
}

/** A zip file, a mailbox or a message gives its row to the documents in it. */
function expand(key: number, documents: Api<"UploadedDocument">[]): void {
  const rowsOf = (row: Upload) =>
    documents.map(({ name, run_id, error }, at) => ({
      ...row,
      key: at ? ++count : key,
      name,
      ...(run_id ? { runId: run_id } : { error: new Error(error ?? "") }),
    }));
  set(uploads.flatMap((each) => (each.key === key ? rowsOf(each) : [each])));
}

async function send(file: File, options: Options): Promise<Api<"Uploaded">> {
  // The server hangs up on a file that is too large, and a browser then hides its reason.
  const limit = queries.getQueryData<Api<"About">>(["about"])?.max_document_size_mb ?? Infinity;
  if (file.size > limit * 2 ** 20) {
    const cause = `the file has ${bytes(file.size)}, and the limit is ${limit} MB`;
    throw new Problem(cause, "start `kgl ui` with a higher MAX_DOCUMENT_SIZE_MB", 413);
  }
  return body(api.POST("/api/v1/analyses", withFile(file, { paused: false, ...options })));
}
