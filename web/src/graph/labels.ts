import { between, type Box, overlaps, type Point } from "./geometry";

/** How far along its link a label may stand, best first. */
const LINK_LABEL_SHARES = [0.6, 0.5, 0.7, 0.42, 0.78, 0.34];
const LINK_LABEL_HEIGHT = 14;

export type Measure = (text: string) => number;

/** The text, or as much of it as fits in a width with an ellipsis. */
export function shorten(text: string, width: number, measure: Measure): string {
  if (measure(text) <= width) return text;
  let kept = "";
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (measure(`${kept}${segment}…`) > width) break;
    kept += segment;
  }
  return `${kept.trimEnd()}…`;
}

export interface LinkLabel {
  text: string;
  from: Point;
  to: Point;
}

/** The centre of each label that finds a free place on its link. Earlier labels choose first. */
export function placeLinkLabels(
  labels: readonly LinkLabel[],
  obstacles: readonly Box[],
  measure: Measure,
): (Point & { text: string })[] {
  const taken = [...obstacles];
  return labels.flatMap(({ text, from, to }) => {
    const [width, height] = [measure(text) + 6, LINK_LABEL_HEIGHT];
    for (const share of LINK_LABEL_SHARES) {
      const { x, y } = between(from, to, share);
      const box = { x: x - width / 2, y: y - height / 2, width, height };
      if (taken.some((other) => overlaps(box, other))) continue;
      taken.push(box);
      return [{ text, x, y }];
    }
    return [];
  });
}
