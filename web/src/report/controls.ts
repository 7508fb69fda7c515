/** The bars above and below the graph. */

import { ZOOM_STEP } from "../graph/view";
import { button, html } from "./dom";
import type { Route } from "./route";

export interface Commands {
  back: () => void;
  home: () => void;
  search: (query: string) => void;
  zoomBy: (factor: number) => void;
}

export class Controls {
  readonly top: HTMLElement;
  readonly bottom: HTMLElement;
  readonly input = html("input", {
    type: "search",
    placeholder: "Search entities and facts",
    "aria-label": "Search entities and facts",
    autocomplete: "off",
    spellcheck: "false",
  });
  private readonly back: HTMLButtonElement;
  private readonly place = html("span", { class: "place" });
  readonly caption = html("span", { class: "caption", role: "status" });

  constructor(commands: Commands) {
    this.input.addEventListener("input", () => commands.search(this.input.value));
    this.back = key("Back", commands.back, "←");
    this.top = html(
      "div",
      { class: "bar" },
      this.back,
      button({ class: "key", title: "Show the leading themes" }, commands.home, "Overview"),
      this.place,
      html("div", { class: "search", role: "search" }, this.input, html("kbd", {}, "/")),
    );
    this.bottom = html(
      "div",
      { class: "bar status" },
      this.caption,
      html("span", { class: "hint" }, "Click for quotes · double-click to expand"),
      key("Zoom out", () => commands.zoomBy(1 / ZOOM_STEP), "−"),
      key("Zoom in", () => commands.zoomBy(ZOOM_STEP), "+"),
      key("Switch between light and dark", switchScheme, "◐"),
    );
  }

  update({ scope, subject }: Route, canGoBack: boolean): void {
    const query = subject?.kind === "search" ? subject.query : "";
    if (this.input.value.trim() !== query) this.input.value = query;
    this.back.disabled = !canGoBack;
    this.place.textContent = scope && (scope.kind === "theme" ? scope.theme : scope.entity).name;
  }
}

function key(name: string, action: () => void, sign: string): HTMLButtonElement {
  return button({ class: "key sign", title: name, "aria-label": name }, action, sign);
}

function switchScheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.scheme = (dataset.scheme ?? system) === "dark" ? "light" : "dark";
}
