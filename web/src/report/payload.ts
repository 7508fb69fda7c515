/** The data that report/payload.py writes into the page. Rows refer to each other by position. */
export interface Payload {
  themes: [name: string, description: string][];
  sections: string[];
  quotes: [text: string, page: number | null, section: number | null][];
  /** In the order of the document. */
  claims: [
    quote: number,
    subject: string,
    predicate: string,
    object: string,
    qualifiers: string,
    marks: Mark[],
    tags: string[],
  ][];
  /** The most salient first. */
  entities: [
    name: string,
    aliases: string[],
    type: string,
    theme: number | null,
    claims: number[],
  ][];
  relations: [
    source: number,
    target: number,
    type: string,
    negated: boolean,
    claims: number[],
    salience: number,
  ][];
  values: [entity: number, text: string, type: string, negated: boolean, claims: number[]][];
}

export type Role = "subject" | "object";

/** Offsets count the code points of a quote. */
export type Mark = [start: number, end: number, role: Role];
