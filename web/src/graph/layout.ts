/** Where the nodes of a scene stand. d3-force has a fixed seed, so equal steps give equal places. */

import {
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from "d3-force";
import type { Point, Size } from "./geometry";
import type { Scene, SceneNode } from "./scene";

/** A scene up to this size is laid out at once, with room for every name. */
const SMALL = 200;
/** In square pixels: the least and the most room that a node is given. */
const [TIGHT, LOOSE] = [8_000, 42_000];
const GRAVITY = 0.07;
const EVENNESS = 0.4;
const GATHERING = 0.16;
/** So few new nodes leave the others where they are. */
const FEW = 30;
const [QUICK_TICKS, SLOW_TICKS] = [260, 90];
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** What the outermost names need, beyond the middles of their dots. */
export const MARGIN = { x: 70, y: 42 };

/** `room` is what its dot and its name take. */
export interface Body extends Omit<SimulationNodeDatum, "x" | "y">, Point {
  node: SceneNode;
  room: () => Size;
}

/**
 * Moves the bodies to their places around (0, 0), starting from where some stood `before`. A large
 * scene takes seconds, so that yields after each step, and the page can draw in between.
 */
export function* layOut(
  bodies: readonly Body[],
  scene: Scene,
  screen: Size,
  before: ReadonlyMap<string, Point>,
): Generator<void> {
  const byId = new Map(bodies.map((body) => [body.node.id, body]));
  const springs = scene.links.flatMap(({ source: a, target: b, minor }) => {
    const [source, target] = [byId.get(a), byId.get(b)];
    return source && target && !minor ? [{ source, target }] : [];
  });
  const isSmall = bodies.length <= SMALL;
  const linked = new Set(springs.flatMap(({ source, target }) => [source, target]));
  const moving = isSmall ? [...bodies] : [...linked];
  const kept = moving.filter(({ node }) => before.has(node.id));
  const isAddition = kept.length === before.size && moving.length - kept.length <= FEW;
  const goesOn = kept.length > 0 && kept.length > before.size / 2;

  const count = Math.max(moving.length, 1);
  const [width, height] = [screen.width - 2 * MARGIN.x, screen.height - 2 * MARGIN.y].map((side) =>
    Math.max(side, 100),
  ) as [number, number];
  const area = Math.max(TIGHT, Math.min(LOOSE, (width * height) / count));
  const scale = Math.sqrt((area * count) / (width * height));
  const half = { x: (width * scale) / 2, y: (height * scale) / 2 };
  const spacing = Math.sqrt(area);
  const neighbours = new Map(moving.map((body): [Body, Body[]] => [body, []]));
  for (const { source, target } of springs) {
    neighbours.get(source)?.push(target);
    neighbours.get(target)?.push(source);
  }
  seed(neighbours, goesOn ? before : new Map(), half, spacing);

  // Under these pulls, charges that repel each other fill an ellipse with the screen's shape.
  const pull = (axis: "x" | "y") =>
    (2 * GRAVITY * half[axis === "x" ? "y" : "x"]) / (half.x + half.y);
  const homes = scene.grouped ? homesOf(moving, half) : new Map<number | null, Point>();
  const homeOf = ({ node }: Body) => (isAddition && before.get(node.id)) || homes.get(node.hue);
  const hold = (body: Body, axis: "x" | "y") =>
    isAddition && before.has(body.node.id) ? 0.6 : homeOf(body) ? GATHERING : pull(axis);
  // The neighbours of a hub need a wider ring.
  const reach = (body: Body) =>
    Math.max(0.95, Math.min(1.7, 0.42 * Math.sqrt(neighbours.get(body)?.length ?? 0)));
  const ticks = isSmall ? QUICK_TICKS : SLOW_TICKS;
  const simulation = forceSimulation(moving)
    .alphaDecay(1 - 0.005 ** (1 / ticks))
    .force(
      "links",
      forceLink(springs).distance(({ source, target }) =>
        isSmall ? spacing * Math.max(reach(source), reach(target)) : spacing / 2,
      ),
    )
    .force(
      "charge",
      forceManyBody()
        .strength((-1.3 * GRAVITY * half.x * half.y) / count)
        .theta(isSmall ? 0.9 : 1.6),
    )
    .force(
      "x",
      forceX<Body>((body) => homeOf(body)?.x ?? 0).strength((body) => hold(body, "x")),
    )
    .force(
      "y",
      forceY<Body>((body) => homeOf(body)?.y ?? 0).strength((body) => hold(body, "y")),
    )
    .stop();

  if (isSmall) {
    simulation.tick(ticks);
    if (!(isAddition && goesOn)) stretch(moving, half);
    separate(moving, half);
    return;
  }
  const lone = bodies.filter((body) => !linked.has(body));
  for (let tick = 0; tick < ticks; tick++) {
    simulation.tick();
    surround(lone, half, count);
    yield;
  }
}

/** Each new body starts beside a neighbour, on its far side, which saves most crossings. */
function seed(
  neighbours: ReadonlyMap<Body, Body[]>,
  before: ReadonlyMap<string, Point>,
  half: Point,
  spacing: number,
): void {
  const bodies = [...neighbours.keys()];
  const placed = new Set(bodies.filter(({ node }) => before.has(node.id)));
  for (const body of placed) Object.assign(body, before.get(body.node.id));
  const spread = (queue: Body[]) => {
    for (const from of queue) {
      const fresh = neighbours.get(from)?.filter((other) => !placed.has(other)) ?? [];
      const fan = Math.min(2 * Math.PI, 0.7 * fresh.length) / fresh.length;
      fresh.forEach((body, at) => {
        const angle = Math.atan2(from.y, from.x) + fan * (at - (fresh.length - 1) / 2);
        body.x = from.x + spacing * Math.cos(angle);
        body.y = from.y + spacing * Math.sin(angle);
        placed.add(body);
        queue.push(body);
      });
    }
  };
  spread([...placed]);
  for (const body of bodies) {
    if (placed.has(body)) continue;
    Object.assign(body, onSpiral(placed.size, Math.sqrt(placed.size / bodies.length), half));
    placed.add(body);
    spread([body]);
  }
}

function onSpiral(step: number, reach: number, half: Point): Point {
  const angle = step * GOLDEN_ANGLE;
  return { x: half.x * reach * Math.cos(angle), y: half.y * reach * Math.sin(angle) };
}

/** Nodes that have no link need no forces. They form a close ring around the others. */
function surround(lone: readonly Body[], half: Point, inside: number): void {
  lone.forEach((body, at) =>
    Object.assign(body, onSpiral(at, Math.sqrt(1.5 + at / inside / 3), half)),
  );
}

/** Where each colour gathers: on a ring, with room by its number of nodes. */
function homesOf(bodies: readonly Body[], half: Point): Map<number | null, Point> {
  const hues = bodies.flatMap(({ node }) => node.hue ?? []).sort();
  return new Map(
    hues.map((hue) => {
      const angle = (Math.PI * (hues.indexOf(hue) + hues.lastIndexOf(hue))) / hues.length;
      return [hue, { x: -0.62 * half.x * Math.cos(angle), y: -0.62 * half.y * Math.sin(angle) }];
    }),
  );
}

/** Forces alone leave knots and empty corners, so some of each place comes from its rank. */
function stretch(bodies: readonly Body[], half: Point): void {
  for (const axis of ["x", "y"] as const) {
    const sorted = bodies.toSorted((a, b) => a[axis] - b[axis]);
    const [low = 0, high = 0] = [sorted[0]?.[axis], sorted.at(-1)?.[axis]];
    const size = Math.min(2 * half[axis], 2 * (high - low));
    sorted.forEach((body, rank) => {
      const share =
        EVENNESS * (rank / (sorted.length - 1)) +
        (1 - EVENNESS) * ((body[axis] - low) / (high - low));
      body[axis] = size * (share - 0.5) || 0;
    });
  }
}

/** Push apart the bodies whose names would meet, each pair by the shorter way. */
function separate(bodies: readonly Body[], half: Point): void {
  const rooms = bodies.map((body) => ({ body, ...body.room() }));
  for (let round = 0, moved = true; moved && round < 150; round++) {
    moved = false;
    rooms.forEach((a, at) => {
      a.body.x = Math.max(-half.x, Math.min(half.x, a.body.x));
      a.body.y = Math.max(-half.y, Math.min(half.y, a.body.y));
      for (const b of rooms.slice(0, at)) {
        const [dx, dy] = [a.body.x - b.body.x, a.body.y - b.body.y];
        const across = (a.width + b.width) / 2 + 10 - Math.abs(dx);
        const down = (dy < 0 ? a : b).height + 10 - Math.abs(dy);
        if (across <= 0 || down <= 0) continue;
        const [axis, push] =
          across < down
            ? (["x", (dx < 0 ? -1 : 1) * across] as const)
            : (["y", (dy < 0 ? -1 : 1) * down] as const);
        a.body[axis] += 0.6 * push;
        b.body[axis] -= 0.6 * push;
        moved = true;
      }
    });
  }
}
