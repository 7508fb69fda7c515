/** Where the reader is. It lives in the address, so Back, reload and bookmarks work. */

import type { Entity, Knowledge, Link, Theme } from "./knowledge";

export interface OfTheme {
  kind: "theme";
  theme: Theme;
}
export interface OfEntity {
  kind: "entity";
  entity: Entity;
}

/** What the graph shows: a theme, an entity's neighbours, or with null the overview. */
export type Scope = OfTheme | OfEntity | null;
/** What the inspector shows. With null it shows the scope's theme or entity, or the key facts. */
export type Subject = Scope | { kind: "link"; link: Link } | { kind: "search"; query: string };

export interface Route {
  scope: Scope;
  subject: Subject;
}

export function toHash({ scope, subject }: Route): string {
  const parameters = new URLSearchParams();
  if (scope) parameters.set("graph", encode(scope));
  if (subject) parameters.set("show", encode(subject));
  return `#${parameters.toString()}`;
}

/** Parts that name nothing in this report are left out. */
export function fromHash(hash: string, knowledge: Knowledge): Route {
  const parameters = new URLSearchParams(hash.slice(1));
  const scope = decode(parameters.get("graph") ?? "", knowledge);
  return {
    scope: scope?.kind === "theme" || scope?.kind === "entity" ? scope : null,
    subject: decode(parameters.get("show") ?? "", knowledge),
  };
}

/** A short text for a subject, which is also the id of its shape in the graph. */
export function encode(subject: NonNullable<Subject>): string {
  switch (subject.kind) {
    case "theme":
      return `theme-${subject.theme.id}`;
    case "entity":
      return subject.entity.key;
    case "link":
      return subject.link.key;
    case "search":
      return `search-${subject.query}`;
  }
}

export function decode(text: string, { themes, entities }: Knowledge): Subject {
  const [kind, ...rest] = text.split("-");
  if (kind === "search") return { kind, query: rest.join("-") };
  const [first = NaN, second = NaN] = (text.match(/\d+/g) ?? []).map(Number);
  const [theme, entity, other] = [themes[first], entities[first], entities[second]];
  const link = other && entity?.links.get(other);
  if (kind === "theme" && theme) return { kind, theme };
  if (kind === "entity" && link) return { kind: "link", link };
  if (kind === "entity" && entity && isNaN(second)) return { kind, entity };
  return null;
}

/** The entities that must be in the graph for a subject to be seen there. */
export function entitiesOf(subject: Subject): Entity[] {
  if (subject?.kind === "entity") return [subject.entity];
  return subject?.kind === "link" ? [subject.link.source, subject.link.target] : [];
}
