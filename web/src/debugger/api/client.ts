import { QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema";

export type Api<Name extends keyof components["schemas"]> = components["schemas"][Name];

export const PREFIX = "/api/v1";
export const UNREACHABLE = 0;

export class Problem extends Error {
  constructor(
    cause: string,
    readonly fix: string | null,
    readonly status: number,
  ) {
    super(cause);
  }
}

export const api = createClient<paths>();

export const queries = new QueryClient({
  defaultOptions: {
    // The server is on this machine, so it can be reached when the internet cannot.
    queries: { retry: false, networkMode: "always", staleTime: 2000, gcTime: 60_000 },
    mutations: { networkMode: "always" },
  },
});

interface Reply<Data> {
  data?: Data;
  error?: Api<"Problem">;
  response: Response;
}

/** The body of a good reply. Anything else is thrown as a Problem. */
export async function body<Data>(request: Promise<Reply<Data>>): Promise<Data> {
  const { data, error, response } = await request.catch(() => {
    throw new Problem("the server does not answer", "start it again with `kgl ui`", UNREACHABLE);
  });
  if (response.ok) return data as Data;
  throw new Problem(error?.cause ?? response.statusText, error?.fix ?? null, response.status);
}
