import type { Mark, Role } from "./payload";

export interface Piece {
  text: string;
  role: Role | null;
}

/** How many characters of a long quote are kept on either side of a mark. */
const CONTEXT = 110;
/** Fewer characters than this are not worth hiding. */
const SHORTEST_CUT = 60;

/** A whole quote, cut at its marks. Plain and marked pieces alternate. */
export function piecesOf(quote: string, marks: readonly Mark[]): Piece[] {
  const codePoints = Array.from(quote);
  const pieces: Piece[] = [];
  let done = 0;
  for (const [start, end, role] of marks) {
    pieces.push({ text: codePoints.slice(done, start).join(""), role: null });
    pieces.push({ text: codePoints.slice(start, end).join(""), role });
    done = end;
  }
  return [...pieces, { text: codePoints.slice(done).join(""), role: null }];
}

/** The same pieces without the words that are far from every mark. It cuts only at a space. */
export function abridge(pieces: readonly Piece[]): Piece[] {
  return pieces.map(({ text, role }, position) => {
    if (role || pieces.length === 1) return { text, role };
    const from = position === 0 ? 0 : text.indexOf(" ", CONTEXT);
    const last = position === pieces.length - 1;
    const to = last ? text.length : text.lastIndexOf(" ", text.length - CONTEXT);
    if (from < 0 || to - from < SHORTEST_CUT) return { text, role };
    return { text: `${text.slice(0, from)} […]${text.slice(to)}`, role };
  });
}
