/** Fitting names into a width, and finding each a place that covers no other. */

import { type Box, isWithin, overlaps, type Size } from "./geometry";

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

/** Hands out the room on a screen. Who comes first chooses first. */
export class Room {
  private readonly taken: Box[] = [];

  constructor(private readonly screen: Size) {}

  reserve(box: Box): void {
    this.taken.push(box);
  }

  /** The first of these places that is in sight and free. */
  take(places: readonly Box[]): Box | undefined {
    const free = places.find(
      (box) => isWithin(this.screen, box) && !this.taken.some((other) => overlaps(box, other)),
    );
    if (free) this.taken.push(free);
    return free;
  }
}
