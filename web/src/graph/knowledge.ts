/** Entities and their links, as objects that point at each other. Both pages explore these. */

export interface Entity {
  /** Names it in the address and in a scene. */
  key: string;
  /** Its place among the entities, from 0 for the most salient. */
  rank: number;
  name: string;
  aliases: string[];
  type: string;
  hue: number | null;
  claimCount: number;
  /** The id of its document, if that is one of several and the only one that names it. */
  onlyIn?: string | null;
  /** By neighbour, the strongest link first. */
  links: Map<this, Link<this>>;
}

export interface Relation<End = Entity> {
  source: End;
  target: End;
  /** The relation in words, with its negation. */
  label: string;
  negated: boolean;
  claimCount: number;
  /** From 0 to 1. */
  salience: number;
}

/** All relations between two entities, either way. It runs as the first of them does. */
export interface Link<End = Entity> {
  key: string;
  source: End;
  target: End;
  relations: [Relation<End>, ...Relation<End>[]];
  claimCount: number;
  /** Higher for much-stated, salient relations between salient entities. */
  strength: number;
}

export function labelOf(type: string, negated: boolean): string {
  return (negated ? "not " : "") + type.replaceAll("_", " ");
}

/** A common noun, such as "meeting", says less than a name of the same rank. */
function prominence({ rank, name }: Entity): number {
  return (/^\p{Ll}/u.test(name) ? 0.55 : 1) / (rank + 4) ** 0.3;
}

/** Fill the `links` of the relations' ends, and return the links with the strongest first. */
export function connect<End extends Entity>(relations: readonly Relation<End>[]): Link<End>[] {
  const weight = ({ claimCount, salience }: Relation<End>) =>
    Math.sqrt(claimCount) * (0.1 + salience);
  const links = new Map<string, Link<End>>();
  for (const relation of relations.toSorted((a, b) => weight(b) - weight(a))) {
    const { source, target, claimCount } = relation;
    if (source === target) continue;
    const key = [source.key, target.key].sort().join("~");
    const link = links.get(key);
    if (link) {
      link.relations.push(relation);
      link.claimCount += claimCount;
    } else links.set(key, { key, source, target, relations: [relation], claimCount, strength: 0 });
  }
  for (const link of links.values()) {
    const ends = prominence(link.source) * prominence(link.target);
    link.strength = Math.hypot(...link.relations.map(weight)) * ends;
  }
  const strongestFirst = [...links.values()].sort((a, b) => b.strength - a.strength);
  for (const link of strongestFirst) {
    link.source.links.set(link.target, link);
    link.target.links.set(link.source, link);
  }
  return strongestFirst;
}

const CHIEF = 5;
/** How much each stronger link of the same entity counts against a link, so that no hub fills a scene. */
const CROWDING = 0.2;

/** The order in which a growing scene takes the entities: the chief, the linked, the rest. */
export function byImportance<End extends Entity>(
  entities: readonly End[],
  links: readonly Link<End>[],
): End[] {
  const seen = new Map<End, number>();
  const stronger = (end: End) => seen.set(end, (seen.get(end) ?? -1) + 1).get(end) ?? 0;
  const linked = links
    .map(({ source, target, strength }) => ({
      ends: [source, target],
      score: strength / (1 + CROWDING * Math.max(stronger(source), stronger(target))),
    }))
    .sort((a, b) => b.score - a.score)
    .flatMap(({ ends }) => ends);
  return namesakesLast([...new Set([...entities.slice(0, CHIEF), ...linked, ...entities])]);
}

/** Each document has its own "meeting", and a second one adds little to a picture. */
export function namesakesLast<End extends Entity>(entities: readonly End[]): End[] {
  const first = new Map(entities.toReversed().map((entity) => [entity.name, entity]));
  const isLater = (entity: End) => Number(first.get(entity.name) !== entity);
  return entities.toSorted((a, b) => isLater(a) - isLater(b));
}

/** The entities on a shortest way between two, over the stronger links where there are several. */
export function pathBetween<End extends Entity>(from: End, to: End): End[] | null {
  const reachedFrom = new Map<End, End | null>([[to, null]]);
  for (const entity of reachedFrom.keys()) {
    if (entity === from) {
      const path = [from];
      for (let next = reachedFrom.get(from); next; next = reachedFrom.get(next)) path.push(next);
      return path;
    }
    for (const other of entity.links.keys()) {
      if (!reachedFrom.has(other)) reachedFrom.set(other, entity);
    }
  }
  return null;
}
