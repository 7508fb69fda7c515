/** The server's graph as the objects from which report.html chooses what to draw. */

import { connect, type Entity, type Knowledge, labelOf, type Theme } from "../../report/knowledge";
import type { Api } from "../api/client";

/** An object's `id` is its position, which changes with the library. Its key does not. */
export interface Keyed extends Knowledge {
  entity: (key: string | null) => Entity | undefined;
  theme: (key: string | null) => Theme | undefined;
  keyOf: (item: Entity | Theme) => string;
}

export function keyed(graph: Api<"GraphOverview">): Keyed {
  const themes = new Map(
    graph.themes.map(({ id: key, name }, id): [string | null, Theme] => [
      key,
      { id, name, description: "", members: [] },
    ]),
  );
  const entities = new Map(
    graph.entities.map((row, id): [string | null, Entity] => {
      const theme = themes.get(row.theme) ?? null;
      const unfetched = { claims: [], values: [], links: new Map() };
      const entity = { ...row, ...unfetched, id, theme, claimCount: row.fact_count };
      theme?.members.push(entity);
      return [row.id, entity];
    }),
  );
  connect(
    graph.relations.flatMap(({ type, negated, fact_count: claimCount, ...ends }) => {
      const [source, target] = [entities.get(ends.source), entities.get(ends.target)];
      if (!source || !target) return [];
      return [{ source, target, label: labelOf(type, negated), negated, claimCount, claims: [] }];
    }),
  );
  return {
    themes: [...themes.values()],
    entities: [...entities.values()],
    claims: [],
    entity: (key) => entities.get(key),
    theme: (key) => themes.get(key),
    keyOf: (item) => ("members" in item ? graph.themes : graph.entities)[item.id]?.id ?? "",
  };
}
