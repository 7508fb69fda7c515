/** Which part of the graph to draw: as much of a scope as the screen has room to label. */

import type { Size } from "../graph/geometry";
import { byImportance } from "../graph/knowledge";
import { roomIn, type Scene, sceneOf } from "../graph/scene";
import type { Entity, Knowledge } from "./knowledge";
import { entitiesOf, type Route } from "./route";
import { share } from "./wording";

const MAX_NEIGHBOURS = 30;

export interface Excerpt {
  scene: Scene;
  /** How much of the scope the scene shows. */
  caption: string;
}

export function excerptFor(knowledge: Knowledge, { scope, subject }: Route, size: Size): Excerpt {
  const room = roomIn(size);
  const wanted = entitiesOf(subject);
  /** The head of a list, and any wanted entity from further down. */
  const firstOf = (entities: readonly Entity[], count: number) =>
    entities.filter((entity, position) => position < count || wanted.includes(entity));
  if (scope?.kind === "entity") {
    const { links } = scope.entity;
    const neighbours = firstOf([...links.keys()], Math.min(room, MAX_NEIGHBOURS));
    const caption = share(neighbours.length, links.size, "neighbour");
    return { scene: sceneOf([scope.entity, ...neighbours], scope.entity), caption };
  }
  const all = scope?.theme.members ?? byImportance(knowledge.entities, knowledge.links);
  const shown = (scope ? firstOf(all, room) : all.slice(0, room)).sort((a, b) => a.rank - b.rank);
  const themes = new Set(shown.flatMap(({ theme }) => theme ?? []));
  const peopled = knowledge.themes.filter(({ members }) => members.length > 0);
  const captions = [share(shown.length, all.length, "entity")];
  if (!scope && peopled.length > 0) captions.push(share(themes.size, peopled.length, "theme"));
  return { scene: { ...sceneOf(shown), grouped: !scope }, caption: captions.join(" · ") };
}
