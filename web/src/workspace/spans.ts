/** Cutting a text at spans that may overlap. The server counts code points, and so does this. */

export interface Span {
  start: number;
  end: number;
}

export interface Piece<Marked> {
  text: string;
  start: number;
  /** The spans that cover it. */
  within: Marked[];
}

/** `origin` is the offset of the text's first character. */
export function cut<Marked extends Span>(
  text: string,
  origin: number,
  spans: readonly Marked[],
): Piece<Marked>[] {
  const points = Array.from(text);
  const last = origin + points.length;
  const near = spans.filter((span) => overlaps(span, { start: origin, end: last }));
  const inner = near
    .flatMap(({ start, end }) => [start, end])
    .filter((at) => origin < at && at < last);
  const edges = [...new Set([origin, ...inner, last])].sort((a, b) => a - b);
  return edges.slice(1).map((end, position) => {
    const start = edges[position] ?? origin;
    return {
      text: points.slice(start - origin, end - origin).join(""),
      start,
      within: near.filter((span) => span.start <= start && end <= span.end),
    };
  });
}

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

/** Blanks the lines that frame a table or a picture, and keeps every offset. */
export function unframed(text: string): string {
  const frame = /<<<(END_)?(TABLE|IMAGE)_CONTENT[ -~]*?>>>/g;
  return text.replace(frame, (line) => " ".repeat(line.length));
}

export interface Cell {
  start: number;
  text: string;
}

/** The rows of a table in Markdown, each cell with its offset. Other lines are rows of one cell. */
export function tableRows(text: string, origin: number): Cell[][] {
  let at = origin;
  return text.split("\n").flatMap((line) => {
    const cells = line.split(/(?<!\\)\|/).map((cell) => {
      const start = at;
      at += Array.from(cell).length + 1;
      return { start, text: cell };
    });
    if (/^[-|:\s]*$/.test(line)) return [];
    return [line.startsWith("|") ? cells.slice(1, -1) : cells];
  });
}
