/** The payload's rows as objects that point at each other. An `id` is a position in its list. */

import type { Mark, Payload } from "./payload";

export interface Theme {
  id: number;
  name: string;
  description: string;
  /** The most salient first. */
  members: Entity[];
}

export interface Quote {
  text: string;
  page: number | null;
  section: string | null;
}

export interface Claim {
  subject: string;
  predicate: string;
  object: string;
  qualifiers: string;
  quote: Quote;
  marks: Mark[];
  tags: string[];
  entities: Entity[];
}

export interface Entity {
  id: number;
  name: string;
  aliases: string[];
  type: string;
  theme: Theme | null;
  /** The debugger fetches claims on demand, so there the lists are empty and only counts are known. */
  claims: Claim[];
  claimCount: number;
  /** By neighbour, the link with most claims first. */
  links: Map<Entity, Link>;
  values: Value[];
}

interface Statement {
  /** The relation in words, with its negation. */
  label: string;
  negated: boolean;
  claims: Claim[];
  claimCount: number;
}

export interface Relation extends Statement {
  source: Entity;
  target: Entity;
}

export interface Value extends Statement {
  text: string;
}

/** All relations between two entities, either way. Its ends are those of the best-attested one. */
export interface Link {
  source: Entity;
  target: Entity;
  relations: [Relation, ...Relation[]];
  claimCount: number;
}

export interface Knowledge {
  themes: Theme[];
  entities: Entity[];
  claims: Claim[];
}

export function readKnowledge(payload: Payload): Knowledge {
  const themes = payload.themes.map(([name, description], id): Theme => ({
    id,
    name,
    description,
    members: [],
  }));
  const claims = readClaims(payload);
  const entities = payload.entities.map(([name, aliases, type, themeId, claimIds], id) => {
    const theme = themeId === null ? null : at(themes, themeId);
    const own = claimIds.map((claim) => at(claims, claim));
    const entity: Entity = {
      id,
      name,
      aliases,
      type,
      theme,
      claims: own,
      claimCount: own.length,
      links: new Map(),
      values: [],
    };
    theme?.members.push(entity);
    for (const claim of own) claim.entities.push(entity);
    return entity;
  });
  const statement = (type: string, negated: boolean, claimIds: number[]): Statement => ({
    label: labelOf(type, negated),
    negated,
    claimCount: claimIds.length,
    claims: claimIds.map((claim) => at(claims, claim)),
  });
  for (const [entity, text, ...rest] of payload.values) {
    at(entities, entity).values.push({ text, ...statement(...rest) });
  }
  connect(
    payload.relations.map(([source, target, ...rest]) => ({
      source: at(entities, source),
      target: at(entities, target),
      ...statement(...rest),
    })),
  );
  return { themes, entities, claims };
}

function readClaims(payload: Payload): Claim[] {
  const quotes = payload.quotes.map(([text, page, section]) => ({
    text,
    page,
    section: section === null ? null : at(payload.sections, section),
  }));
  return payload.claims.map(([quote, subject, predicate, object, qualifiers, marks, tags]) => ({
    quote: at(quotes, quote),
    subject,
    predicate,
    object,
    qualifiers,
    marks,
    tags,
    entities: [],
  }));
}

export function labelOf(type: string, negated: boolean): string {
  return (negated ? "not " : "") + type.replaceAll("_", " ");
}

/** Fill the `links` of the relations' ends. */
export function connect(relations: Relation[]): void {
  const links = new Map<string, Link>();
  for (const relation of relations.sort((a, b) => b.claimCount - a.claimCount)) {
    const { source, target, claimCount } = relation;
    if (source === target) continue;
    const pair = `${Math.min(source.id, target.id)} ${Math.max(source.id, target.id)}`;
    const link = links.get(pair);
    if (link) {
      link.relations.push(relation);
      link.claimCount += claimCount;
    } else links.set(pair, { source, target, relations: [relation], claimCount });
  }
  const obscurity = ({ source, target }: Link) => source.id + target.id;
  const strongestFirst = [...links.values()].sort(
    (a, b) => b.claimCount - a.claimCount || obscurity(a) - obscurity(b),
  );
  for (const link of strongestFirst) {
    link.source.links.set(link.target, link);
    link.target.links.set(link.source, link);
  }
}

function at<T>(rows: readonly T[], position: number): T {
  const row = rows[position];
  if (row === undefined) throw new Error(`the report's data has no row ${position}`);
  return row;
}
