/** A place for every node of a scene, in pixels, at which its label covers no other. */

import { hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import { byForces, onRings } from "./arrange";
import { type Box, contains, overlaps, type Point, type Size } from "./geometry";
import type { Scene, SceneGroup, SceneNode } from "./scene";

export const CELL_HEADER_HEIGHT = 28;
const CELL_PADDING = 8;
const NODE_GAP = 5;
const [MIN_RADIUS, MAX_RADIUS] = [4, 13];
/** A cell's header and margins take about this many square pixels. */
const CELL_OVERHEAD = 12000;
const CORNER = { x: 0, y: 0 };
const CELL_GROWTH = 1.25;
const MOST_FAVOURS = 6;
const CANVAS_GROWTH = 1.12;
const SEARCH_STEP = 6;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export interface PlacedNode extends Point {
  node: SceneNode;
  radius: number;
  label: Size;
}

export interface Cell extends Box {
  group: SceneGroup;
}

export interface Layout extends Size {
  cells: Cell[];
  nodes: PlacedNode[];
}

/** The layout has the size asked for, or is larger where the labels would not fit in that. */
export function layOut(scene: Scene, size: Size, labelSize: (node: SceneNode) => Size): Layout {
  const unplaced = scene.nodes.map((node) => {
    const radius = MIN_RADIUS + (MAX_RADIUS - MIN_RADIUS) * node.weight;
    return { ...CORNER, node, radius, label: labelSize(node) };
  });
  let [width, height] = [Math.max(size.width, 1), Math.max(size.height, 1)];
  const favours = new Map<SceneGroup, number>();
  for (;;) {
    const layout = layOutWithin(scene, unplaced, { width, height }, favours);
    if ("nodes" in layout) return layout;
    // One narrow cell is no reason to outgrow the screen while the others have room to give.
    const { tooSmall } = layout;
    const favoured = [...favours.values()].reduce((sum, times) => sum + times, 0);
    if (tooSmall && favoured < MOST_FAVOURS) {
      favours.set(tooSmall, (favours.get(tooSmall) ?? 0) + 1);
      continue;
    }
    [width, height] = [Math.ceil(width * CANVAS_GROWTH), Math.ceil(height * CANVAS_GROWTH)];
  }
}

/** The room that a node and the label under it take. */
export function footprint({ x, y, radius, label }: PlacedNode): Box {
  const width = Math.max(2 * radius, label.width) + 2 * NODE_GAP;
  const height = 2 * radius + label.height + 2 * NODE_GAP;
  return { x: x - width / 2, y: y - radius - NODE_GAP, width, height };
}

function layOutWithin(
  scene: Scene,
  unplaced: readonly PlacedNode[],
  size: Size,
  favours: ReadonlyMap<SceneGroup, number>,
): Layout | { tooSmall?: SceneGroup } {
  const membersOf = (group: SceneGroup) => unplaced.filter(({ node }) => node.group === group.id);
  const cells = divide(scene.groups, size, membersOf, favours);
  const areas = cells.length
    ? cells.map((cell) => ({
        box: inset(cell, CELL_HEADER_HEIGHT),
        members: membersOf(cell.group),
        group: cell.group,
      }))
    : [{ box: inset({ ...CORNER, ...size }, CELL_PADDING), members: unplaced, group: undefined }];
  const nodes: PlacedNode[] = [];
  for (const { box, members, group } of areas) {
    const own = members.map(({ node }) => node);
    const wishes =
      scene.centre === undefined ? byForces(own, scene.links) : onRings(own, scene.centre);
    // Nodes that fill a cell up from one corner waste least room.
    const placed = settle(members, box, wishes) ?? settle(members, box, new Map());
    if (!placed) return { tooSmall: group };
    nodes.push(...placed);
  }
  return { ...size, cells, nodes };
}

/** Put each node in turn as near to its wish as those before it allow. */
function settle(
  nodes: readonly PlacedNode[],
  area: Box,
  wishes: ReadonlyMap<string, Point>,
): PlacedNode[] | null {
  const placed: PlacedNode[] = [];
  for (const node of nodes) {
    const wish = wishes.get(node.node.id) ?? CORNER;
    const x = area.x + wish.x * area.width;
    const y = area.y + wish.y * (area.height - node.label.height);
    const free = nearestFree({ ...node, x, y }, area, placed.map(footprint));
    if (!free) return null;
    placed.push(free);
  }
  return placed;
}

/** Cut the canvas into one cell for each group, in order, with room for its nodes. */
function divide(
  groups: readonly SceneGroup[],
  { width, height }: Size,
  membersOf: (group: SceneGroup) => PlacedNode[],
  favours: ReadonlyMap<SceneGroup, number>,
): Cell[] {
  interface Part {
    group?: SceneGroup;
    children?: Part[];
  }
  const need = (group: SceneGroup) =>
    membersOf(group)
      .map(footprint)
      .reduce((sum, box) => sum + box.width * box.height, CELL_OVERHEAD);
  const root = hierarchy<Part>({ children: groups.map((group) => ({ group })) });
  root.sum(({ group }) => (group ? need(group) * CELL_GROWTH ** (favours.get(group) ?? 0) : 0));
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
