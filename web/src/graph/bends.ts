/** A link that runs through a stranger's dot seems to join it, so links bend around nodes. */

import { controlPoint, distance, onCurve, type Point } from "./geometry";
import type { PlacedNode } from "./layout";

const BENDS = [0, 0.08, -0.08, 0.16, -0.16, 0.26, -0.26];
const SAMPLE_SPACING = 9;
const MARGIN = 6;
/** Running through a dot is this many times worse than running under a label. */
const DOT_COST = 8;
/** What a bend of 1 costs, so that a link does not swerve far for the sake of one label. */
const BEND_COST = 12;

export function bendFor(from: PlacedNode, to: PlacedNode, nodes: readonly PlacedNode[]): number {
  const strangers = nodes.filter((node) => node !== from && node !== to);
  const samples = Math.ceil(distance(from, to) / SAMPLE_SPACING);
  let [best, lowest] = [0, Infinity];
  for (const bend of BENDS) {
    const control = controlPoint(from, to, bend);
    let cost = BEND_COST * Math.abs(bend);
    for (let sample = 1; sample < samples && cost < lowest; sample++) {
      const point = onCurve(from, control, to, sample / samples);
      for (const node of strangers) cost += obstruction(node, point);
    }
    if (cost < lowest) [best, lowest] = [bend, cost];
  }
  return best;
}

function obstruction({ x, y, radius, label }: PlacedNode, point: Point): number {
  const [across, down] = [Math.abs(point.x - x), point.y - y];
  if (across < radius + MARGIN && Math.abs(down) < radius + MARGIN) return DOT_COST;
  return Number(across < label.width / 2 && down > radius && down < radius + label.height);
}
