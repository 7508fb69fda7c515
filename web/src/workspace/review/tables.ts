/** What the page asks of the server about review tables. */

import { useMutation, useQuery } from "@tanstack/react-query";
import { type Api, api, body, queries } from "../api/client";
import { LIBRARY } from "../api/library";

export type Column = Api<"ReviewColumn">;
export type Cell = Api<"Cell">;
export type Row = Api<"ReviewRow">;
export type Table = Api<"LiveTable">;

const TABLES = [LIBRARY, "tables"];
const FILLING_MS = 700;
/** A large table is asked for less often, which leaves the processor to the reader. */
const MS_A_ROW = 10;

export function at(id: string) {
  return { params: { path: { table_id: id } } };
}

export function tablesChanged(): Promise<void> {
  return queries.invalidateQueries({ queryKey: TABLES });
}

export function useTables() {
  return useQuery({ queryKey: TABLES, queryFn: () => body(api.GET("/api/v1/tables")) });
}

export function useTable(id: string) {
  return useQuery({
    queryKey: [...TABLES, id],
    queryFn: () => body(api.GET("/api/v1/tables/{table_id}", at(id))),
    refetchInterval: ({ state: { data } }) =>
      data?.filling ? FILLING_MS + MS_A_ROW * data.rows.length : false,
  });
}

/** A change, after which the tables in sight are renewed. */
export function useChange<Given = void, Result = unknown>(
  change: (given: Given) => Promise<Result>,
) {
  return useMutation({ mutationFn: change, onSettled: tablesChanged });
}
