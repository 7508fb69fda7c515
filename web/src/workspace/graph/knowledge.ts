/** The server's graph as objects, with the parts that are fetched as the reader goes further. */

import { useQueries } from "@tanstack/react-query";
import { useMemo } from "react";
import { byImportance, connect, type Entity, labelOf } from "../../graph/knowledge";
import type { Api } from "../api/client";

export type Graph = Api<"GraphOverview">;
export type Theme = Api<"GraphTheme">;
/** An entity with its neighbours, the way between two, or those with some words in their names. */
export type Part = { around: string } | { path: string[] } | { find: string };

export interface GraphSource {
  key: readonly unknown[];
  facts: (entity: string[], offset: number) => Promise<Api<"FactPage">>;
  /** What only the library's graph has. A run's graph comes whole, and never changes. */
  library?: {
    part: (part: Part) => Promise<Graph>;
    timeline: (entity: string) => Promise<Api<"Dated">[]>;
  };
}

export interface Knowledge {
  entities: Entity[];
  byKey: Map<string | null, Entity>;
  /** The keys in the order in which the slider adds them. */
  order: string[];
}

/** Each type's colour and name. */
export const TYPES = new Map<string, [hue: number | null, name: string]>([
  ["person", [0, "People"]],
  ["organization", [1, "Organizations"]],
  ["location", [2, "Places"]],
  ["event", [3, "Events"]],
  ["document", [4, "Documents"]],
  ["technology", [5, "Technologies"]],
  ["concept", [null, "Concepts"]],
]);
const OWN_HUES = [6, 7, 8, 9];

/** The types of a library's own ontology share the remaining colours. */
export function lookOf(type: string): [hue: number | null, name: string] {
  const sum = Array.from(type).reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return TYPES.get(type) ?? [OWN_HUES[sum % OWN_HUES.length] ?? null, type];
}

function read(graphs: readonly Graph[], hidden: readonly string[]): Knowledge {
  const byKey = new Map<string | null, Entity>();
  for (const row of graphs.flatMap(({ entities }) => entities)) {
    const { id: key, name, aliases, type, only_in: onlyIn, fact_count: claimCount } = row;
    if (byKey.has(key) || hidden.includes(type)) continue;
    const [hue] = lookOf(type);
    byKey.set(key, {
      key,
      rank: byKey.size,
      name,
      aliases,
      type,
      hue,
      onlyIn,
      claimCount,
      links: new Map(),
    });
  }
  const rows = graphs.flatMap(({ relations }) => relations);
  const distinct = new Map(rows.map((r) => [[r.source, r.type, r.target, r.negated].join(), r]));
  const links = connect(
    [...distinct.values()].flatMap(({ type, negated, salience, fact_count, ...ends }) => {
      const [source, target] = [byKey.get(ends.source), byKey.get(ends.target)];
      const said = { label: labelOf(type, negated), negated, salience, claimCount: fact_count };
      return source && target ? [{ source, target, ...said }] : [];
    }),
  );
  const entities = [...byKey.values()];
  return { entities, byKey, order: byImportance(entities, links).map(({ key }) => key) };
}

/** `hide` lists the types that are left out. */
export function useKnowledge(graph: Graph, source: GraphSource, parts: Part[], hide: string) {
  const fetch = graph.complete ? undefined : source.library?.part;
  const { fetched, isPending } = useQueries({
    queries: (fetch ? parts : []).map((part) => ({
      queryKey: [...source.key, part, "path" in part && hide],
      queryFn: () => fetch?.(part) ?? graph,
      staleTime: Infinity,
    })),
    combine,
  });
  const first = useMemo(() => read([graph], hide.split(",")), [graph, hide]);
  // What is fetched later must not reorder the scene.
  const knowledge = useMemo(
    () =>
      fetched.length
        ? { ...read([graph, ...fetched], hide.split(",")), order: first.order }
        : first,
    [graph, fetched, hide, first],
  );
  return { knowledge, isPending };
}

function combine(results: { data?: Graph; isPending: boolean }[]) {
  return {
    fetched: results.flatMap(({ data }) => data ?? []),
    isPending: results.some(({ isPending }) => isPending),
  };
}
