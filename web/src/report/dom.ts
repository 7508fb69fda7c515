/** Elements are built from nodes and strings. A string is always text, never markup. */

import { figure } from "./wording";

export type Child = Node | string | null | false;
type Attributes = Record<string, string | number | null>;

const ITEMS_PER_PAGE = 30;

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null) element.setAttribute(name, String(value));
  }
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

export function button(
  attributes: Attributes,
  action: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

/** The attributes of an element that holds the document's words rather than the page's. */
export function documentWords(): Attributes {
  return { lang: document.body.dataset.language ?? null, dir: "auto" };
}

/** An element that the page's template is sure to have. */
export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** A list that draws its first items, and more each time that the reader asks. */
export function paged<T>(
  className: string,
  items: readonly T[],
  first: number,
  draw: (item: T) => HTMLElement,
): HTMLElement {
  let shown = 0;
  const more = button({ class: "more" }, () => {
    const [next] = reveal(ITEMS_PER_PAGE);
    if (next && next.tabIndex < 0) next.tabIndex = -1;
    next?.focus({ preventScroll: true });
  });
  const list = html("div", { class: className }, more);
  function reveal(number: number): HTMLElement[] {
    const elements = items.slice(shown, shown + number).map(draw);
    shown += elements.length;
    more.before(...elements);
    more.textContent = `${figure(items.length - shown)} more`;
    if (shown === items.length) more.remove();
    return elements;
  }
  reveal(first);
  return list;
}
