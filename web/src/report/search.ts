import { findEntities, fold, termsOf } from "../graph/search";
import type { Claim, Entity, Knowledge, Quote } from "./knowledge";

export interface Hits {
  entities: Entity[];
  claims: Claim[];
}

/** Finds entities and facts that have, for every word of a query, a word that starts with it. */
export class SearchIndex {
  private readonly entities: Entity[];
  private readonly claims: { claim: Claim; statement: string; quote: string }[];

  constructor({ entities, claims }: Knowledge) {
    const quotes = new Map<Quote, string>();
    this.entities = entities;
    this.claims = claims.map((claim) => {
      const quote = quotes.get(claim.quote) ?? fold(claim.quote.text);
      quotes.set(claim.quote, quote);
      const names = claim.entities.map((entity) => entity.name);
      const words = [claim.subject, claim.predicate, claim.object, claim.qualifiers, ...names];
      return { claim, statement: fold(words.join(" ")), quote };
    });
  }

  find(query: string): Hits {
    const terms = termsOf(query);
    if (terms.length === 0) return { entities: [], claims: [] };
    return { entities: findEntities(this.entities, query), claims: this.findClaims(terms) };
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
