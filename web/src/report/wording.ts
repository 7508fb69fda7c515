import type { Theme } from "./knowledge";

/** The number of colours in report/templates/palette.css. */
const HUES = 10;
const PLURALS = { entity: "entities", fact: "facts", theme: "themes", neighbour: "neighbours" };

export type Noun = keyof typeof PLURALS;

export function figure(number: number): string {
  return number.toLocaleString("en");
}

export function count(number: number, noun: Noun): string {
  return `${figure(number)} ${number === 1 ? noun : PLURALS[noun]}`;
}

/** "3 of 40 themes", or "40 themes" when that is all of them. */
export function share(part: number, whole: number, noun: Noun): string {
  return part === whole ? count(whole, noun) : `${figure(part)} of ${count(whole, noun)}`;
}

export function hueOf(theme: Theme | null): number | null {
  return theme && theme.id % HUES;
}

export function badgeOf(theme: Theme | null): string {
  return theme ? String(theme.id + 1).padStart(2, "0") : "··";
}
