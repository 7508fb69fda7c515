/** What the graph view draws, and how entities and their links become that. */

import type { Size } from "./geometry";
import type { Entity, Link } from "./knowledge";

export interface Scene {
  /** The most important first: these are named first. */
  nodes: readonly SceneNode[];
  links: readonly SceneLink[];
  /** Whether the nodes of one colour gather on a tinted ground. */
  grouped?: boolean;
}

export interface SceneNode {
  id: string;
  label: string;
  /** From 0 to 1. */
  weight: number;
  /** The page's style gives `--hue` for each `data-hue`. */
  hue: number | null;
}

export interface SceneLink {
  id: string;
  source: string;
  target: string;
  label: string;
  /** From 0 to 1. */
  weight: number;
  dashed: boolean;
  /** A minor link stays faint until one of its ends is pointed at or selected. */
  minor: boolean;
}

/** Something in a scene that the reader can choose. */
export interface Target {
  kind: "node" | "link";
  id: string;
}

/** What stands out. A node brings its links along, and a set of nodes the links among them. */
export type Emphasis = Target | { kind: "nodes"; ids: ReadonlySet<string> } | null;

/** Past this, only the links that hold the scene together are in plain sight. */
const CROWDED_LINKS_PER_NODE = 1.4;
/** The number of claims at which a link is drawn thickest. */
const HEAVY_LINK = 16;

const AREA_PER_NODE = 18_000;
const [MIN_NODES, MAX_NODES] = [12, 90];

/** How many nodes can be named on a screen, with the links between them. */
export function roomIn({ width, height }: Size): number {
  return Math.max(MIN_NODES, Math.min(MAX_NODES, Math.floor((width * height) / AREA_PER_NODE)));
}

/** No link of the `centre` is minor. */
export function sceneOf(entities: Iterable<Entity>, centre?: Entity): Scene {
  const shown = new Set(entities);
  const links = new Set<Link>();
  const major = new Set<Link>();
  let mostClaims = 2;
  for (const entity of shown) {
    const own = [...entity.links].filter(([other]) => shown.has(other)).map(([, link]) => link);
    for (const link of own) links.add(link);
    if (entity === centre) for (const link of own) major.add(link);
    mostClaims = Math.max(mostClaims, entity.claimCount);
  }
  if (!centre) for (const link of spanningForest(links)) major.add(link);
  const crowded = links.size > CROWDED_LINKS_PER_NODE * shown.size;
  return {
    nodes: [...shown].map(({ key, name, hue, claimCount }) => ({
      id: key,
      label: name,
      weight: Math.sqrt(Math.max(claimCount - 1, 0) / (mostClaims - 1)),
      hue,
    })),
    links: [...links].map((link) => linkOf(link, crowded && !major.has(link))),
  };
}

/** The strongest links that keep together what is linked at all (Kruskal). */
function spanningForest(links: Iterable<Link>): Link[] {
  const parents = new Map<Entity, Entity>();
  const rootOf = (entity: Entity): Entity => {
    const parent = parents.get(entity);
    const root = parent ? rootOf(parent) : entity;
    if (parent) parents.set(entity, root);
    return root;
  };
  return [...links]
    .sort((a, b) => b.strength - a.strength)
    .filter(({ source, target }) => {
      const [a, b] = [rootOf(source), rootOf(target)];
      return a !== b && (a.rank < b.rank ? parents.set(b, a) : parents.set(a, b));
    });
}

function linkOf({ key, source, target, relations, claimCount }: Link, minor: boolean): SceneLink {
  const [first, ...others] = relations;
  return {
    id: key,
    source: source.key,
    target: target.key,
    label: others.length > 0 ? `${first.label} +${others.length}` : first.label,
    weight: Math.min(1, Math.log(claimCount) / Math.log(HEAVY_LINK)),
    dashed: relations.every((relation) => relation.negated),
    minor,
  };
}
