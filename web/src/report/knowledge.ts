/** The payload's rows as objects that point at each other. */

import * as graph from "../graph/knowledge";
import type { Mark, Payload } from "./payload";
import { hueOf } from "./wording";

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

export interface Entity extends graph.Entity {
  theme: Theme | null;
  claims: Claim[];
  values: Value[];
}

export interface Value {
  label: string;
  text: string;
  claims: Claim[];
}

export type Link = graph.Link<Entity>;
export type Relation = graph.Relation<Entity>;

export interface Knowledge {
  themes: Theme[];
  entities: Entity[];
  claims: Claim[];
  /** The strongest first. */
  links: Link[];
  claimsOf: Map<Relation, Claim[]>;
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
      key: `entity-${id}`,
      rank: id,
      hue: hueOf(theme),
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
  const cited = (ids: number[]) => ids.map((claim) => at(claims, claim));
  for (const [entity, text, type, negated, ids] of payload.values) {
    const label = graph.labelOf(type, negated);
    at(entities, entity).values.push({ text, label, claims: cited(ids) });
  }
  const claimsOf = new Map(
    payload.relations.map(([source, target, type, negated, ids, salience]) => {
      const ends = { source: at(entities, source), target: at(entities, target) };
      const label = graph.labelOf(type, negated);
      return [{ ...ends, label, negated, claimCount: ids.length, salience }, cited(ids)];
    }),
  );
  return { themes, entities, claims, claimsOf, links: graph.connect([...claimsOf.keys()]) };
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

function at<T>(rows: readonly T[], position: number): T {
  const row = rows[position];
  if (row === undefined) throw new Error(`the report's data has no row ${position}`);
  return row;
}
