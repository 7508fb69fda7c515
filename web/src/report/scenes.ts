/** Which part of the graph to draw: as much of a scope as the screen has room to label. */

import type { Size } from "../graph/geometry";
import type { Scene, SceneGroup, SceneLink, SceneNode } from "../graph/scene";
import type { Entity, Knowledge, Link, Theme } from "./knowledge";
import { encode, entitiesOf, type Route } from "./route";
import { badgeOf, count, hueOf, sentenceOf, share } from "./wording";

/** In square pixels. */
const AREA_PER_NODE = 9500;
const AREA_PER_THEME = 62000;
const [MIN_NODES, MAX_NODES] = [10, 120];
const [MIN_THEMES, MAX_THEMES] = [2, 12];
const MAX_NEIGHBOURS = 40;
const MIN_NODES_PER_THEME = 3;
/** In a crowded scene, each node keeps this many of its strongest links in plain sight. */
const MAJOR_LINKS_PER_NODE = 2;
/** The number of claims at which a link is drawn thickest. */
const HEAVY_LINK = 16;
const UNTHEMED = "unthemed";

export interface Excerpt {
  scene: Scene;
  /** How much of the scope the scene shows. */
  caption: string;
}

export function excerptFor(knowledge: Knowledge, { scope, subject }: Route, size: Size): Excerpt {
  const area = size.width * size.height;
  const room = clamp(area / AREA_PER_NODE, MIN_NODES, MAX_NODES);
  const wanted = entitiesOf(subject);
  if (scope?.kind === "entity") return neighbourhood(scope.entity, room, wanted);
  if (scope?.kind === "theme") return wholeTheme(scope.theme, room, wanted);
  return overview(knowledge, room, clamp(area / AREA_PER_THEME, MIN_THEMES, MAX_THEMES));
}

/** The leading themes, each with a few of its entities, and then the most salient of the rest. */
function overview({ themes, entities }: Knowledge, room: number, themeRoom: number): Excerpt {
  const peopled = themes.filter((theme) => theme.members.length > 0);
  // A small theme takes the place of a larger one if it holds one of the chief entities.
  const chief = entities.slice(0, themeRoom).flatMap(({ theme }) => theme ?? []);
  const chosen = [...new Set([...chief, ...peopled])].slice(0, themeRoom);
  const leading = peopled.filter((theme) => chosen.includes(theme));
  const shown = new Set(leading.flatMap((theme) => theme.members.slice(0, MIN_NODES_PER_THEME)));
  const cells = new Set<Theme | null>(leading);
  if (leading.length < themeRoom) cells.add(null);
  const candidates = entities.filter(({ theme }) => cells.has(theme));
  const joinsIn = (entity: Entity) => [...entity.links.keys()].some((other) => shown.has(other));
  // Past the most salient few, an entity that adds a line says more than a lone dot does.
  for (const wanted of [(entity: Entity) => entity.id < room / 3, joinsIn, () => true]) {
    for (const entity of candidates) if (shown.size < room && wanted(entity)) shown.add(entity);
  }
  const members = [...shown].sort((a, b) => a.id - b.id);
  const groups = [...cells].filter((cell) => members.some(({ theme }) => theme === cell));
  const captions = [share(members.length, entities.length, "entity")];
  if (peopled.length > 0) captions.push(share(leading.length, peopled.length, "theme"));
  return { scene: sceneOf(members, groups), caption: captions.join(" · ") };
}

function wholeTheme(theme: Theme, room: number, wanted: readonly Entity[]): Excerpt {
  const members = firstOf(theme.members, room, wanted);
  return {
    scene: sceneOf(members, [theme]),
    caption: share(members.length, theme.members.length, "entity"),
  };
}

function neighbourhood(centre: Entity, room: number, wanted: readonly Entity[]): Excerpt {
  const neighbours = firstOf([...centre.links.keys()], Math.min(room, MAX_NEIGHBOURS), wanted);
  const scene = sceneOf([centre, ...neighbours], []);
  const id = entityId(centre);
  const links = scene.links.map((link) => ({
    ...link,
    minor: link.source !== id && link.target !== id && link.minor,
  }));
  return {
    scene: { ...scene, links, centre: id },
    caption: share(neighbours.length, centre.links.size, "neighbour"),
  };
}

/** The head of a list, and any wanted entity from further down. */
function firstOf(entities: readonly Entity[], room: number, wanted: readonly Entity[]): Entity[] {
  return entities.filter((entity, position) => position < room || wanted.includes(entity));
}

function sceneOf(entities: readonly Entity[], cells: readonly (Theme | null)[]): Scene {
  const mostClaims = Math.max(2, ...entities.map((entity) => entity.claimCount));
  const shown = new Set(entities);
  const links = new Set<Link>();
  const major = new Set<Link>();
  for (const entity of entities) {
    const own = [...entity.links].filter(([other]) => shown.has(other)).map(([, link]) => link);
    for (const link of own) links.add(link);
    for (const link of own.slice(0, MAJOR_LINKS_PER_NODE)) major.add(link);
  }
  const crowded = links.size > MAJOR_LINKS_PER_NODE * entities.length;
  return {
    groups: cells.map(groupOf),
    nodes: entities.map((entity) => ({
      ...nodeOf(entity, mostClaims),
      group: cells.length > 0 ? groupOf(entity.theme).id : undefined,
    })),
    links: [...links].map((link) => linkOf(link, crowded && !major.has(link))),
  };
}

function groupOf(theme: Theme | null): SceneGroup {
  return {
    id: theme ? encode({ kind: "theme", theme }) : UNTHEMED,
    badge: badgeOf(theme),
    label: theme?.name ?? "In no theme",
    hue: hueOf(theme),
  };
}

function nodeOf(entity: Entity, mostClaims: number): SceneNode {
  const { name, theme, claimCount } = entity;
  return {
    id: entityId(entity),
    label: name,
    description: [name, count(claimCount, "fact"), theme?.name].filter(Boolean).join("\n"),
    weight: Math.sqrt(Math.max(claimCount - 1, 0) / (mostClaims - 1)),
    hue: hueOf(theme),
  };
}

function linkOf(link: Link, minor: boolean): SceneLink {
  const { source, target, relations, claimCount } = link;
  const [first, ...others] = relations;
  return {
    id: encode({ kind: "link", link }),
    source: entityId(source),
    target: entityId(target),
    label: others.length > 0 ? `${first.label} +${others.length}` : first.label,
    description: `${sentenceOf(first)}\n${count(claimCount, "fact")}`,
    weight: Math.min(1, Math.log(claimCount) / Math.log(HEAVY_LINK)),
    directed: others.every((relation) => relation.source === source),
    dashed: relations.every((relation) => relation.negated),
    minor,
  };
}

export function entityId(entity: Entity): string {
  return encode({ kind: "entity", entity });
}

function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, Math.floor(value)));
}
