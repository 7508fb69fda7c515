import type { Entity } from "./knowledge";

/** Letters that Unicode does not take apart, but that people type plainly. */
const PLAIN_LETTERS: Partial<Record<string, string>> = {
  ß: "ss",
  œ: "oe",
  æ: "ae",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
};
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");
/** A search may start at any character of a script that is written without spaces. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/gu;

/** Words without case, accents or punctuation, each with a space before it. */
export function fold(text: string): string {
  return ` ${text}`
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replace(UNSPACED, " $& ")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trimEnd();
}

/** What is typed without a space, such as "3.5" or "heart-failure", must be found together. */
export function termsOf(query: string): string[] {
  return query.split(/\s+/).map(fold).filter(Boolean);
}

const folded = new WeakMap<Entity, string[]>();

/** Those with a name in which each typed word starts a word: whole names first, then in order. */
export function findEntities<Found extends Entity>(entities: readonly Found[], query: string) {
  const terms = termsOf(query);
  const namesOf = (entity: Entity) => {
    if (!folded.has(entity)) folded.set(entity, [entity.name, ...entity.aliases].map(fold));
    return folded.get(entity) ?? [];
  };
  const isWhole = (entity: Entity) => Number(namesOf(entity).includes(terms.join("")));
  const matches = (name: string) => terms.length > 0 && terms.every((term) => name.includes(term));
  return entities
    .filter((entity) => namesOf(entity).some(matches))
    .sort((a, b) => isWhole(b) - isWhole(a));
}
