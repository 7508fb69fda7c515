/** What the inspector shows for an entity, a link, a theme and a search. */

import { button, type Child, documentWords, html, paged } from "./dom";
import { factCard } from "./fact-card";
import type { Claim, Entity, Knowledge, Link, Relation, Theme, Value } from "./knowledge";
import type { OfEntity, OfTheme, Subject } from "./route";
import type { Hits } from "./search";
import { badgeOf, count, figure, hueOf } from "./wording";

const FIRST_FACTS = 20;
const FIRST_CHIPS = 8;
const FIRST_VALUES = 4;
const FIRST_HITS = 6;
const FIRST_MEMBERS = 12;
const FIRST_ALIASES = 6;

export interface Navigation {
  /** Show something in the inspector, moving the graph only if it is not in sight. */
  select: (subject: Subject) => void;
  /** Make something the scope of the graph. */
  open: (scope: OfTheme | OfEntity) => void;
}

export function entityPanel(entity: Entity, go: Navigation, expandable: boolean): HTMLElement {
  const { theme, aliases, values, links, claims } = entity;
  const expand = () => go.open({ kind: "entity", entity });
  const connection = ([other, link]: [Entity, Link]) =>
    chip(other, () => go.select({ kind: "link", link }), link.claimCount);
  return panel(
    head(
      entity.type || "entity",
      entity.name,
      expandable &&
        button({ class: "key primary", title: "Draw its neighbours (E)" }, expand, "Expand"),
    ),
    aliases.length > 0 &&
      paged("aliases", aliases, FIRST_ALIASES, (alias) => html("span", {}, alias)),
    theme && themeRow(theme, go),
    section("Connections", links.size, paged("chips", [...links], FIRST_CHIPS, connection)),
    section("Values", values.length, paged("values", values, FIRST_VALUES, valueRow)),
    section("Facts", claims.length, facts(claims, go, [entity])),
  );
}

export function linkPanel(link: Link, { claimsOf }: Knowledge, go: Navigation): HTMLElement {
  const ends = [link.source, link.target];
  const relation = (each: Relation) => {
    const [{ source, target, label }, claims = []] = [each, claimsOf.get(each)];
    return html(
      "section",
      {},
      html(
        "h3",
        { class: "heading relation" },
        html("bdi", {}, source.name, " ", html("b", {}, label), " → ", target.name),
        html("span", {}, figure(claims.length)),
      ),
      facts(claims, go, ends),
    );
  };
  return panel(
    head(
      `Connection · ${count(link.claimCount, "fact")}`,
      ends.map(({ name }) => name).join(" — "),
    ),
    ...ends.map((entity) => entityRow(entity, () => go.select({ kind: "entity", entity }))),
    paged("relations", link.relations, FIRST_FACTS, relation),
  );
}

export function themePanel(theme: Theme, go: Navigation): HTMLElement {
  const { members } = theme;
  const inside = (entity: Entity) => entity.theme === theme;
  const claims = [...new Set(members.flatMap((entity) => entity.claims))];
  const joining = (claim: Claim) => Number(claim.entities.filter(inside).length > 1);
  claims.sort((a, b) => joining(b) - joining(a));
  const member = (entity: Entity) =>
    chip(entity, () => go.select({ kind: "entity", entity }), entity.claims.length);
  return panel(
    head(`Theme ${badgeOf(theme)}`, theme.name),
    html("p", { class: "description", ...documentWords() }, theme.description),
    section("Entities", members.length, paged("chips", members, FIRST_MEMBERS, member)),
    section("Facts", claims.length, facts(claims, go, [])),
  );
}

export function searchPanel(
  query: string,
  { entities, claims }: Hits,
  go: Navigation,
): HTMLElement {
  const hit = (entity: Entity) => entityRow(entity, () => go.open({ kind: "entity", entity }));
  return panel(
    head("Search", query),
    entities.length + claims.length === 0 &&
      html(
        "p",
        { class: "empty" },
        "No entity or fact has all of these words. Try fewer, or their first letters.",
      ),
    section("Entities", entities.length, paged("hits", entities, FIRST_HITS, hit)),
    section("Facts", claims.length, facts(claims, go, [])),
  );
}

function panel(...children: Child[]): HTMLElement {
  return html("div", { class: "panel" }, ...children);
}

function head(kind: string, name: string, action: Child = null): HTMLElement {
  return html(
    "div",
    { class: "head" },
    html("p", { class: "label" }, kind),
    html("h2", { tabindex: -1, ...documentWords() }, name),
    action,
  );
}

function section(title: string, size: number, body: HTMLElement): Child {
  const heading = html("h3", { class: "heading" }, `${title} `, html("span", {}, figure(size)));
  return size > 0 && html("section", {}, heading, body);
}

/** Each card leads on to those of its entities that the panel is not already about. */
function facts(claims: readonly Claim[], go: Navigation, known: readonly Entity[]): HTMLElement {
  const link = (entity: Entity) =>
    button(
      { class: "inline" },
      () => go.select({ kind: "entity", entity }),
      dot(entity),
      entity.name,
    );
  return paged("facts", claims, FIRST_FACTS, (claim) =>
    factCard(claim, claim.entities.filter((entity) => !known.includes(entity)).map(link)),
  );
}

function valueRow({ label, text, claims }: Value): HTMLElement {
  return html(
    "details",
    {},
    html("summary", { class: "row" }, html("span", { class: "name" }, label), html("b", {}, text)),
    paged("facts", claims, FIRST_FACTS, (claim) => factCard(claim, [])),
  );
}

function themeRow(theme: Theme, go: Navigation): HTMLElement {
  return button(
    { class: "row", title: "Open this theme" },
    () => go.open({ kind: "theme", theme }),
    html("span", { class: "swatch", "data-hue": hueOf(theme) }, badgeOf(theme)),
    html("span", { class: "name" }, theme.name),
  );
}

function entityRow(entity: Entity, action: () => void): HTMLElement {
  return button(
    { class: "row" },
    action,
    dot(entity),
    html("span", { class: "name" }, entity.name),
    html("span", { class: "label" }, count(entity.claims.length, "fact")),
  );
}

function chip(entity: Entity, action: () => void, claimCount: number): HTMLElement {
  return button(
    { class: "chip", title: `${entity.name}: ${count(claimCount, "fact")}` },
    action,
    dot(entity),
    html("span", { class: "name" }, entity.name),
    html("span", { class: "label" }, figure(claimCount)),
  );
}

function dot({ theme }: Entity): HTMLElement {
  return html("i", { class: "dot", "data-hue": hueOf(theme) });
}
