import { notifyManager, QueryCache, QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema";

type Schemas = components["schemas"];
/** openapi-fetch types each tuple of a reply as a list. */
type Widened<Type> = Type extends (infer Item)[]
  ? Widened<Item>[]
  : Type extends object
    ? { [Key in keyof Type]: Widened<Type[Key]> }
    : Type;

export type Api<Name extends keyof Schemas> = Widened<Schemas[Name]>;

export function marksOf(fact: Api<"QuotedFact">) {
  return fact.marks as Schemas["Mark"][];
}

export const PREFIX = "/api/v1";
const UNREACHABLE = 0;
const LOST = [UNREACHABLE, 401];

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

// By default a key is disabled a timer later, in which the second click of a pair gets through.
notifyManager.setScheduler(queueMicrotask);

export const queries = new QueryClient({
  queryCache: new QueryCache({
    // What the server no longer has must not stay in sight.
    onError: (error, query) => {
      if (error instanceof Problem && error.status === 404) query.setState({ data: undefined });
    },
  }),
  defaultOptions: {
    queries: {
      // The banner says once that the server is lost, and each part waits for it to come back.
      retry: (_, error) => error instanceof Problem && LOST.includes(error.status),
      retryDelay: 1500,
      // The server is on this machine, so it can be reached when the internet cannot.
      networkMode: "always",
      staleTime: 2000,
      gcTime: 60_000,
    },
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
    throw new Problem(
      "the server does not answer",
      "start ayExtractor again; the command is `kgl ui`",
      UNREACHABLE,
    );
  });
  if (response.ok) return data as Data;
  throw new Problem(error?.cause ?? response.statusText, error?.fix ?? null, response.status);
}

/** The options of a request that sends a file, with other fields, as a form. */
export function withFile<Fields extends object>(file: File, fields = {} as Fields) {
  const form = new FormData();
  form.set("file", file);
  for (const [name, value] of Object.entries(fields)) form.set(name, String(value));
  return { body: { ...fields, file: file.name }, bodySerializer: () => form };
}
