/** A claim with its quote and its place, in the markup that the template gives the key facts. */

import { button, documentWords, html } from "./dom";
import type { Claim } from "./knowledge";
import { abridge, type Piece, piecesOf } from "./quote";

export function factCard(claim: Claim, links: readonly HTMLElement[]): HTMLElement {
  const { page, section } = claim.quote;
  return html(
    "article",
    { class: "fact" },
    html(
      "p",
      { class: "statement", ...documentWords() },
      html("b", {}, claim.subject),
      ` ${claim.predicate} `,
      html("b", {}, claim.object),
      " ",
      html("span", { class: "qualifiers" }, claim.qualifiers),
    ),
    quotation(claim),
    html(
      "p",
      { class: "source" },
      ...claim.tags.map((tag) => html("span", { class: "tag", "data-tag": tag }, tag)),
      page !== null && html("span", { class: "page" }, `p. ${page}`),
      section !== null && html("span", { class: "section", title: section }, section),
      links.length > 0 && html("span", { class: "leads" }, ...links),
    ),
  );
}

function quotation({ quote, marks }: Claim): HTMLElement {
  const whole = piecesOf(quote.text, marks);
  const short = abridge(whole);
  const element = html("blockquote", documentWords(), ...short.map(draw));
  if (short.some((piece, position) => piece.text !== whole[position]?.text)) {
    const showWhole = () => {
      element.replaceChildren(...whole.map(draw));
      element.tabIndex = -1;
      element.focus();
    };
    element.append(" ", button({ class: "inline", lang: "en" }, showWhole, "whole quote"));
  }
  return element;
}

function draw({ text, role }: Piece): Node | string {
  return role ? html("mark", { class: role }, text) : text;
}
