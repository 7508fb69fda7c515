/** Where nodes would like to be, as shares of a cell's width and height. */

import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { Point } from "./geometry";
import type { SceneLink, SceneNode } from "./scene";

const TICKS = 300;
const NODES_ON_ONE_RING = 18;
const INNER_RING = 0.68;
/** How much of a position comes from its rank. Forces alone leave a knot and empty corners. */
const EVENNESS = 0.65;

/** Linked nodes come together. d3-force has a fixed seed, so a scene always looks the same. */
export function byForces(
  nodes: readonly SceneNode[],
  links: readonly SceneLink[],
): Map<string, Point> {
  // The simulation gives a starting place to each body that has none.
  const bodies = nodes.map(({ id }) => ({ id, x: NaN, y: NaN }));
  const ids = new Set(nodes.map(({ id }) => id));
  const springs = links
    .filter((link) => !link.minor && ids.has(link.source) && ids.has(link.target))
    .map(({ source, target }) => ({ source, target }));
  forceSimulation(bodies)
    .force(
      "links",
      forceLink<(typeof bodies)[number], (typeof springs)[number]>(springs).id(({ id }) => id),
    )
    .force("charge", forceManyBody().strength(-120))
    .force("x", forceX())
    .force("y", forceY())
    .stop()
    .tick(TICKS);
  const spreadX = spreader(bodies.map(({ x }) => x));
  const spreadY = spreader(bodies.map(({ y }) => y));
  return new Map(bodies.map(({ id, x, y }) => [id, { x: spreadX(x), y: spreadY(y) }]));
}

/** One node in the middle, and the others around it with like colours side by side. */
export function onRings(nodes: readonly SceneNode[], centre: string): Map<string, Point> {
  const around = nodes
    .filter(({ id }) => id !== centre)
    .sort((a, b) => (a.hue ?? -1) - (b.hue ?? -1));
  const places = around.map(({ id }, position): [string, Point] => {
    const angle = (2 * Math.PI * position) / around.length - Math.PI / 3;
    const inner = around.length > NODES_ON_ONE_RING && position % 2 === 1;
    const radius = 0.5 * (inner ? INNER_RING : fill(around.length));
    return [id, { x: 0.5 + radius * Math.cos(angle), y: 0.5 + radius * Math.sin(angle) }];
  });
  return new Map([[centre, { x: 0.5, y: 0.5 }], ...places]);
}

/** How much of a cell to use: a few nodes stay near the middle. */
function fill(count: number): number {
  return count / (count + 1.5);
}

function spreader(values: readonly number[]): (value: number) => number {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value) => {
    if (low === high) return 0.5;
    const byRank = sorted.indexOf(value) / (sorted.length - 1);
    const share = EVENNESS * byRank + ((1 - EVENNESS) * (value - low)) / (high - low);
    return 0.5 + (share - 0.5) * fill(values.length);
  };
}
