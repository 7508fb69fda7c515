/** What the reader has chosen in a graph. All of it is in the address, so Back undoes a step. */

import { type Entity, namesakesLast } from "../../graph/knowledge";
import { setParameters, useParameter } from "../address";
import type { Knowledge, Theme } from "./knowledge";

/** How many neighbours one expansion adds. */
export const EXPANSION = 10;

export const NO_GRAPH_CHOICE = {
  /** The scene starts from a theme, from one entity, or else from the most important. */
  theme: null,
  centre: null,
  /** How many of those it shows. */
  show: null,
  /** The entities that were expanded, in order. One that comes again adds more. */
  open: null,
  /** The selected entity, with the other end of a selected link or path. */
  entity: null,
  other: null,
  to: null,
};

export function useChoice() {
  return {
    theme: useParameter("theme"),
    centre: useParameter("centre"),
    show: Number(useParameter("show")) || null,
    open: useParameter("open") ?? "",
    entity: useParameter("entity"),
    other: useParameter("other"),
    to: useParameter("to"),
    hide: useParameter("hide") ?? "",
  };
}

export function select(entity: Entity | null, other?: Entity): void {
  setParameters({ entity: entity?.key, other: other?.key, to: null });
}

export function expand({ key }: Entity): void {
  const open = new URLSearchParams(location.search).get("open");
  setParameters({ open: open ? `${open},${key}` : key, entity: key, other: null, to: null });
}

export function focusOn({ key }: Entity): void {
  setParameters({ ...NO_GRAPH_CHOICE, centre: key, entity: key });
}

/** The keys of all that the slider can add to the scene, in its order. */
export function scopeOf(
  { order, byKey }: Knowledge,
  theme: Theme | undefined,
  centre: string | null,
) {
  const middle = byKey.get(centre);
  if (middle) return [middle, ...middle.links.keys()].map(({ key }) => key);
  const members = new Set(theme?.members);
  return theme ? order.filter((key) => members.has(key)) : order;
}

/** The head of the scope, and what each expansion adds to it. */
export function shownOf({ byKey }: Knowledge, head: readonly string[], open: string): Set<Entity> {
  const shown = new Set(head.flatMap((key) => byKey.get(key) ?? []));
  for (const entity of open.split(",").flatMap((key) => byKey.get(key) ?? [])) {
    shown.add(entity);
    for (const other of hiddenAround(entity, shown).slice(0, EXPANSION)) shown.add(other);
  }
  return shown;
}

export function hiddenAround(entity: Entity, shown: ReadonlySet<Entity>): Entity[] {
  return namesakesLast([...entity.links.keys()]).filter((other) => !shown.has(other));
}
