/** Keeps the graph, the inspector and the controls in step with the route. */

import type { Emphasis } from "../graph/scene";
import { GraphView } from "../graph/view";
import { Controls } from "./controls";
import { button, byId, html } from "./dom";
import type { Knowledge } from "./knowledge";
import { entityPanel, linkPanel, type Navigation, searchPanel, themePanel } from "./panels";
import { decode, encode, entitiesOf, fromHash, type Route, type Subject, toHash } from "./route";
import { excerptFor } from "./scenes";
import { type Hits, SearchIndex } from "./search";

const NO_HITS: Hits = { entities: [], claims: [] };
const NO_GRAPH =
  "No entities were found in this document, so there is no graph to draw. " +
  "The search still covers any facts that it has.";

export class Explorer implements Navigation {
  private readonly inspector = byId("inspector");
  private readonly panel = html("div", { class: "selection" });
  private readonly themeItems = [...document.querySelectorAll(".theme")];
  private readonly controls: Controls;
  private readonly view: GraphView;
  private index: SearchIndex | undefined;
  private route: Route;
  /** Identifies the scene on screen, so that a selection leaves it and its zoom alone. */
  private drawn = "";

  constructor(private readonly knowledge: Knowledge) {
    this.route = fromHash(location.hash, knowledge);
    const canvas = html("div", { class: "canvas" });
    this.controls = new Controls({
      back: () => history.back(),
      home: () => this.open(null),
      search: (query) => this.search(query.trim()),
      zoomBy: (factor) => this.view.zoomBy(factor),
    });
    this.view = new GraphView(canvas, {
      select: (target) => this.select(target && decode(target.id, knowledge)),
      expand: (id) => this.expand(decode(id, knowledge)),
    });
    if (knowledge.entities.length === 0) canvas.append(html("p", { class: "notice" }, NO_GRAPH));
    byId("explorer").append(this.controls.top, canvas, this.controls.bottom);
    this.inspector.prepend(this.panel);
    this.linkThemes();
    this.listen();
    this.show();
    new ResizeObserver(() => this.showGraph()).observe(canvas);
  }

  select(subject: Subject): void {
    if (subject?.kind === "theme") {
      this.open(subject);
      return;
    }
    const { scope } = this.route;
    const { scene } = excerptFor(this.knowledge, { scope, subject }, this.view.size);
    const needed = entitiesOf(subject);
    const hidden = needed.some((entity) => !scene.nodes.some(({ id }) => id === entity.key));
    const entity = entitiesOf(this.route.subject).find((e) => needed.includes(e)) ?? needed[0];
    this.go({ scope: hidden && entity ? { kind: "entity", entity } : scope, subject });
  }

  open(scope: Route["scope"]): void {
    this.go({ scope, subject: scope });
  }

  /** Drop the selection, or with none go back to the overview. */
  private dismiss(): void {
    const { scope, subject } = this.route;
    this.go({ scope: subject && subject.kind !== "theme" ? scope : null, subject: null });
  }

  private expand(subject: Subject): void {
    if (subject?.kind === "entity") this.open(subject);
  }

  private search(query: string): void {
    const { scope, subject } = this.route;
    const route: Route = { scope, subject: query ? { kind: "search", query } : null };
    this.go(route, subject?.kind === "search" ? "replaceState" : "pushState");
  }

  /** Each entry of the history holds its depth, which tells whether Back stays in the report. */
  private go(route: Route, method: "pushState" | "replaceState" = "pushState"): void {
    const hash = toHash(route);
    if (hash === toHash(this.route)) return;
    this.route = route;
    const newDepth = depth() + Number(method === "pushState");
    this.show(newDepth);
    // Last, because a sandboxed frame or Safari's rate limit may refuse it.
    history[method](newDepth, "", hash);
  }

  private show(atDepth = depth()): void {
    const { scope } = this.route;
    const subject = this.route.subject ?? scope;
    const hits = subject?.kind === "search" ? this.find(subject.query) : NO_HITS;
    const hadFocus = this.inspector.contains(document.activeElement);
    this.panel.replaceChildren(...(subject ? [this.panelFor(subject, hits)] : []));
    document.body.classList.toggle("inspecting", subject !== null);
    this.inspector.scrollTop = 0;
    if (hadFocus) this.panel.querySelector("h2")?.focus({ preventScroll: true });
    this.themeItems.forEach((item, id) => {
      item.classList.toggle("current", scope?.kind === "theme" && scope.theme.id === id);
    });
    this.controls.update(this.route, atDepth > 0);
    this.showGraph();
    this.view.emphasise(emphasisOf(this.route.subject, hits));
  }

  private showGraph(): void {
    const { size } = this.view;
    if (size.width === 0) return;
    const { scene, caption } = excerptFor(this.knowledge, this.route, size);
    const key = JSON.stringify([size, scene.nodes.map(({ id }) => id)]);
    if (key === this.drawn) return;
    this.drawn = key;
    this.view.show(scene, true);
    this.controls.caption.textContent = caption;
  }

  private panelFor(subject: NonNullable<Subject>, hits: Hits): HTMLElement {
    const { scope } = this.route;
    switch (subject.kind) {
      case "entity": {
        const centred = scope?.kind === "entity" && scope.entity === subject.entity;
        return entityPanel(subject.entity, this, !centred && subject.entity.links.size > 0);
      }
      case "link":
        return linkPanel(subject.link, this.knowledge, this);
      case "theme":
        return themePanel(subject.theme, this);
      case "search":
        return searchPanel(subject.query, hits, this);
    }
  }

  private find(query: string): Hits {
    this.index ??= new SearchIndex(this.knowledge);
    return this.index.find(query);
  }

  /** The template's themes are plain text. Those that have entities become buttons. */
  private linkThemes(): void {
    for (const theme of this.knowledge.themes) {
      const heading = this.themeItems[theme.id]?.querySelector("h3");
      if (!heading || theme.members.length === 0) continue;
      const open = button({}, () => this.open({ kind: "theme", theme }), ...heading.childNodes);
      heading.append(open);
    }
  }

  private listen(): void {
    const { input } = this.controls;
    addEventListener("popstate", () => {
      this.route = fromHash(location.hash, this.knowledge);
      this.show();
    });
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
      const typing = event.target === input;
      const firstHit = () => this.panel.querySelector<HTMLElement>("section button");
      if (event.key === "Escape") this.dismiss();
      else if (!typing && event.key === "/") input.focus();
      else if (!typing && event.key.toLowerCase() === "e") this.expand(this.route.subject);
      else if (typing && event.key === "ArrowDown") firstHit()?.focus();
      else if (typing && event.key === "Enter") this.openBestHit();
      else return;
      event.preventDefault();
    });
  }

  private openBestHit(): void {
    const [entity] = this.find(this.controls.input.value).entities;
    if (entity) this.open({ kind: "entity", entity });
  }
}

function depth(): number {
  return typeof history.state === "number" ? history.state : 0;
}

function emphasisOf(subject: Subject, { entities, claims }: Hits): Emphasis {
  if (!subject || subject.kind === "theme") return null;
  if (subject.kind !== "search") {
    return { kind: subject.kind === "entity" ? "node" : "link", id: encode(subject) };
  }
  const found = entities.length > 0 ? entities : claims.flatMap((claim) => claim.entities);
  return { kind: "nodes", ids: new Set(found.map(({ key }) => key)) };
}
