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
  claims: Claim[];
  /** By neighbour, the link with most claims first. */
  links: Map<Entity, Link>;
  values: Value[];
}

interface Statement {
  /** The relation in words, with its negation. */
  label: string;
  negated: boolean;
  claims: Claim[];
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
      links: new Map(),
      values: [],
    };
    theme?.members.push(entity);
    for (const claim of own) claim.entities.push(entity);
    return entity;
  });
  const statement = (type: string, negated: boolean, claimIds: number[]): Statement => ({
    label: (negated ? "not " : "") + type.replaceAll("_", " "),
    negated,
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

function connect(relations: Relation[]): void {
  const links = new Map<string, Link>();
  for (const relation of relations.sort((a, b) => b.claims.length - a.claims.length)) {
    const { source, target, claims } = relation;
    if (source === target) continue;
    const pair = `${Math.min(source.id, target.id)} ${Math.max(source.id, target.id)}`;
    const link = links.get(pair);
    if (link) {
      link.relations.push(relation);
      link.claimCount += claims.length;
    } else links.set(pair, { source, target, relations: [relation], claimCount: claims.length });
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
