/** A place for every node of a scene, in pixels, at which its label covers no other. */

import { hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import { byForces, onRings } from "./arrange";
import { type Box, contains, overlaps, type Point, type Size } from "./geometry";
import type { Scene, SceneGroup, SceneNode } from "./scene";

export const LABEL_HEIGHT = 15;
export const CELL_HEADER_HEIGHT = 28;
const CELL_PADDING = 8;
const NODE_GAP = 5;
const [MIN_RADIUS, MAX_RADIUS] = [3.5, 13];
/** A cell's header and margins take about the room of this many nodes. */
const CELL_OVERHEAD = 3;
const CANVAS_GROWTH = 1.12;
const SEARCH_STEP = 6;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export interface PlacedNode extends Point {
  node: SceneNode;
  radius: number;
  labelWidth: number;
}

export interface Cell extends Box {
  group: SceneGroup;
}

export interface Layout extends Size {
  cells: Cell[];
  nodes: PlacedNode[];
}

type LabelWidth = (node: SceneNode) => number;

/** The layout has the size asked for, or is larger where the labels would not fit in that. */
export function layOut(scene: Scene, size: Size, labelWidth: LabelWidth): Layout {
  let [width, height] = [Math.max(size.width, 1), Math.max(size.height, 1)];
  for (;;) {
    const layout = layOutWithin(scene, { width, height }, labelWidth);
    if (layout) return layout;
    [width, height] = [Math.ceil(width * CANVAS_GROWTH), Math.ceil(height * CANVAS_GROWTH)];
  }
}

/** The room that a node and the label under it take. */
export function footprint({ x, y, radius, labelWidth }: PlacedNode): Box {
  const width = Math.max(2 * radius, labelWidth) + 2 * NODE_GAP;
  const height = 2 * radius + LABEL_HEIGHT + 2 * NODE_GAP;
  return { x: x - width / 2, y: y - radius - NODE_GAP, width, height };
}

function layOutWithin(scene: Scene, size: Size, labelWidth: LabelWidth): Layout | null {
  const cells = divide(scene, size);
  const areas = cells.length
    ? cells.map((cell) => ({
        box: inset(cell, CELL_HEADER_HEIGHT),
        members: scene.nodes.filter((node) => node.group === cell.group.id),
      }))
    : [{ box: inset({ x: 0, y: 0, ...size }, CELL_PADDING), members: scene.nodes }];
  const nodes: PlacedNode[] = [];
  for (const { box, members } of areas) {
    const wishes =
      scene.centre === undefined ? byForces(members, scene.links) : onRings(members, scene.centre);
    const taken: Box[] = [];
    for (const node of members) {
      const radius = MIN_RADIUS + (MAX_RADIUS - MIN_RADIUS) * node.weight;
      const wish = wishes.get(node.id) ?? { x: 0.5, y: 0.5 };
      const [x, y] = [box.x + wish.x * box.width, box.y + wish.y * (box.height - LABEL_HEIGHT)];
      const placed = nearestFree({ node, radius, labelWidth: labelWidth(node), x, y }, box, taken);
      if (!placed) return null;
      taken.push(footprint(placed));
      nodes.push(placed);
    }
  }
  return { ...size, cells, nodes };
}

/** Cut the canvas into one cell for each group, in order, with room for its nodes. */
function divide({ groups, nodes }: Scene, { width, height }: Size): Cell[] {
  interface Part {
    group?: SceneGroup;
    children?: Part[];
  }
  const root = hierarchy<Part>({ children: groups.map((group) => ({ group })) }).sum(({ group }) =>
    group ? CELL_OVERHEAD + nodes.filter((node) => node.group === group.id).length : 0,
  );
  const tiles = treemap<Part>().tile(treemapSquarify.ratio(1)).size([width, height]).round(true);
  return tiles(root)
    .leaves()
    .flatMap(({ data: { group }, x0, y0, x1, y1 }) =>
      group ? [{ group, x: x0, y: y0, width: x1 - x0, height: y1 - y0 }] : [],
    );
}

function inset({ x, y, width, height }: Box, top: number): Box {
  return {
    x: x + CELL_PADDING,
    y: y + top,
    width: width - 2 * CELL_PADDING,
    height: height - top - CELL_PADDING,
  };
}

/** Walk outwards on a sunflower spiral, which visits a disc evenly, until the node fits. */
function nearestFree(wish: PlacedNode, area: Box, taken: readonly Box[]): PlacedNode | null {
  const steps = (Math.hypot(area.width, area.height) / SEARCH_STEP) ** 2;
  for (let step = 0; step < steps; step++) {
    const [reach, angle] = [SEARCH_STEP * Math.sqrt(step), step * GOLDEN_ANGLE];
    const x = Math.round(wish.x + reach * Math.cos(angle));
    const y = Math.round(wish.y + reach * Math.sin(angle));
    const box = footprint({ ...wish, x, y });
    if (contains(area, box) && !taken.some((other) => overlaps(box, other))) {
      return { ...wish, x, y };
    }
  }
  return null;
}
