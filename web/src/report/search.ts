import type { Claim, Entity, Knowledge, Quote } from "./knowledge";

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

export interface Hits {
  entities: Entity[];
  claims: Claim[];
}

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

/** Finds entities and facts that have, for every word of a query, a word that starts with it. */
export class SearchIndex {
  private readonly entities: { entity: Entity; names: string[] }[];
  private readonly claims: { claim: Claim; statement: string; quote: string }[];

  constructor({ entities, claims }: Knowledge) {
    const quotes = new Map<Quote, string>();
    this.entities = entities.map((entity) => ({
      entity,
      names: [entity.name, ...entity.aliases].map(fold),
    }));
    this.claims = claims.map((claim) => {
      const quote = quotes.get(claim.quote) ?? fold(claim.quote.text);
      quotes.set(claim.quote, quote);
      const names = claim.entities.map((entity) => entity.name);
      const words = [claim.subject, claim.predicate, claim.object, claim.qualifiers, ...names];
      return { claim, statement: fold(words.join(" ")), quote };
    });
  }

  find(query: string): Hits {
    // What is typed without a space, such as "3.5" or "heart-failure", must be found together.
    const terms = query.split(/\s+/).map(fold).filter(Boolean);
    if (terms.length === 0) return { entities: [], claims: [] };
    return { entities: this.findEntities(terms), claims: this.findClaims(terms) };
  }

  /** Whole names first, then the most salient. */
  private findEntities(terms: readonly string[]): Entity[] {
    const whole = terms.join("");
    return this.entities
      .filter(({ names }) => names.some((name) => terms.every((term) => name.includes(term))))
      .sort((a, b) => Number(b.names.includes(whole)) - Number(a.names.includes(whole)))
      .map(({ entity }) => entity);
  }

  /** Facts that say the words, the shortest first, then one fact for each other quote that holds them. */
  private findClaims(terms: readonly string[]): Claim[] {
    const found = this.claims
      .filter(({ statement }) => terms.every((term) => statement.includes(term)))
      .sort((a, b) => a.statement.length - b.statement.length)
      .map(({ claim }) => claim);
    const shown = new Set(found.map((claim) => claim.quote));
    for (const { claim, statement, quote } of this.claims) {
      if (shown.has(claim.quote)) continue;
      if (!terms.every((term) => quote.includes(term) || statement.includes(term))) continue;
      shown.add(claim.quote);
      found.push(claim);
    }
    return found;
  }
}
