import { type Box, overlaps, type Point } from "./geometry";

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

/** A text on one line if it fits, and otherwise on two that are as even as its words allow. */
export function wrap(text: string, width: number, measure: Measure): string[] {
  const words = text.split(" ");
  let lines = [text];
  if (measure(text) > width) {
    for (let cut = 1; cut < words.length; cut++) {
      const [first, second] = [words.slice(0, cut).join(" "), words.slice(cut).join(" ")];
      if (measure(first) > width) break;
      if (Math.max(measure(first), measure(second)) < Math.max(...lines.map(measure))) {
        lines = [first, second];
      }
    }
  }
  return lines.map((line) => shorten(line, width, measure));
}

export interface LinkLabel {
  text: string;
  /** The point a share of the way along the link. */
  at: (share: number) => Point;
}

/** The centre of each label that finds a free place on its link. Earlier labels choose first. */
export function placeLinkLabels(
  labels: readonly LinkLabel[],
  obstacles: readonly Box[],
  measure: Measure,
): (Point & { text: string })[] {
  const taken = [...obstacles];
  return labels.flatMap(({ text, at }) => {
    const [width, height] = [measure(text) + 6, LINK_LABEL_HEIGHT];
    for (const share of LINK_LABEL_SHARES) {
      const { x, y } = at(share);
      const box = { x: x - width / 2, y: y - height / 2, width, height };
      if (taken.some((other) => overlaps(box, other))) continue;
      taken.push(box);
      return [{ text, x, y }];
    }
    return [];
  });
}
