/** The SVG elements of a scene. Zooming moves them apart and leaves their size alone. */

import { between, type Box, controlPoint, distance, onCurve, type Point } from "./geometry";
import { type Measure, shorten } from "./labels";
import { type Cell, CELL_HEADER_HEIGHT, footprint, type PlacedNode } from "./layout";
import type { SceneLink } from "./scene";

export const LINE_HEIGHT = 14;
const CELL_LABEL_LEFT = 36;
const ARROW_LENGTH = 6;
const LINK_CLEARANCE = 3;
const CENTRE_CLEARANCE = 22;
/** As a share of half a link, so that some of a short one is left to click. */
const LONGEST_CLEARANCE = 0.8;

/** From the layout's pixels to the screen's. */
export type Project = (point: Point) => Point;
type Attributes = Record<string, string | number | null>;

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  assign(element, attributes);
  element.append(...children);
  return element;
}

function assign(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null) element.setAttribute(name, String(value));
  }
}

export class NodeShape implements Point {
  readonly element: SVGGElement;
  x = 0;
  y = 0;

  constructor(
    readonly placed: PlacedNode,
    lines: readonly string[],
    private readonly isCentre: boolean,
  ) {
    const { node, radius } = placed;
    // Voice control goes by the words that are in sight.
    const shown = lines.join(" ");
    const name = shown === node.label ? shown : `${shown} (${node.label})`;
    this.element = svg(
      "g",
      { class: "node", role: "button", tabindex: -1, "aria-label": name },
      svg("title", {}, node.description),
      svg("rect", { class: "hit", ...this.box }),
      svg("circle", { class: "ring", r: radius + 3 }),
      svg("circle", { class: "dot", r: radius }),
      ...lines.map((line, row) => svg("text", { y: radius + LINE_HEIGHT * (row + 1) }, `${line} `)),
    );
    assign(this.element, { "data-hue": node.hue });
  }

  get box(): Box {
    return footprint({ ...this.placed, x: this.x, y: this.y });
  }

  /** How far from the middle a link starts, so that it clears the dot and the label under it. */
  clearance(toward: Point): number {
    const { radius, label } = this.placed;
    const length = distance(this, toward);
    const [across, down] = [Math.abs(toward.x - this.x) / length, (toward.y - this.y) / length];
    const [side, bottom] = [
      label.width / 2 + LINK_CLEARANCE,
      radius + label.height + LINK_CLEARANCE,
    ];
    const crossesLabel = down > 0 && (radius + LINK_CLEARANCE) / down < side / across;
    const pastLabel = crossesLabel ? Math.min(bottom / down, side / across) : 0;
    // Many links meet at the centre, and their arrows need a wider circle.
    const pastDot = radius + (this.isCentre ? CENTRE_CLEARANCE : LINK_CLEARANCE);
    return Math.min(Math.max(pastLabel, pastDot), length * LONGEST_CLEARANCE);
  }

  move(project: Project): void {
    ({ x: this.x, y: this.y } = project(this.placed));
    assign(this.element, { transform: `translate(${this.x} ${this.y})` });
  }
}

export class LinkShape {
  readonly element: SVGGElement;
  private readonly hit = svg("path", { class: "hit" });
  private readonly line = svg("path", { class: "line" });
  private readonly arrow = svg("path", { class: "arrow" });

  constructor(
    readonly link: SceneLink,
    readonly source: NodeShape,
    readonly target: NodeShape,
    private readonly bend: number,
  ) {
    const title = svg("title", {}, link.description);
    this.element = svg("g", { class: "link" }, title, this.hit, this.line, this.arrow);
    const { classList } = this.element;
    classList.toggle("minor", link.minor);
    classList.toggle("dashed", link.dashed);
    classList.toggle("crossing", source.placed.node.group !== target.placed.node.group);
    assign(this.line, { "stroke-width": 1 + 2 * link.weight });
  }

  at(share: number): Point {
    const { source, target, bend } = this;
    return onCurve(source, controlPoint(source, target, bend), target, share);
  }

  /** Follow the two ends, which must have moved first. */
  move(): void {
    const { source, target } = this;
    const control = controlPoint(source, target, this.bend);
    const leave = (node: NodeShape, further = 0) =>
      between(node, control, (node.clearance(control) + further) / distance(node, control));
    const [start, tip] = [leave(source), leave(target)];
    const end = this.link.directed ? leave(target, ARROW_LENGTH) : tip;
    const d = `M${start.x} ${start.y}Q${control.x} ${control.y} ${end.x} ${end.y}`;
    assign(this.hit, { d });
    assign(this.line, { d });
    if (!this.link.directed) return;
    const [dx, dy] = [(tip.y - end.y) / 2, (end.x - tip.x) / 2];
    const corners = `${end.x + dx} ${end.y + dy}L${end.x - dx} ${end.y - dy}`;
    assign(this.arrow, { d: `M${tip.x} ${tip.y}L${corners}Z` });
  }
}

export class CellShape {
  /** Drawn under the links, while the header is drawn over them. */
  readonly frame = svg("rect", { class: "cell" });
  readonly header: SVGGElement;
  box: Box;

  constructor(
    readonly cell: Cell,
    measure: Measure,
  ) {
    const { group, width } = cell;
    const label = shorten(group.label, width - CELL_LABEL_LEFT - 8, measure);
    this.box = { ...cell, width: CELL_LABEL_LEFT + measure(label) + 8, height: CELL_HEADER_HEIGHT };
    this.header = svg(
      "g",
      { class: "group", role: "button", tabindex: 0 },
      svg("title", {}, group.label),
      svg("rect", { class: "hit", x: 4, y: 4, width: this.box.width - 6, height: 24 }),
      svg("rect", { class: "badge", x: 8, y: 8, width: 22, height: 16 }),
      svg("text", { class: "number", x: 19, y: 19.5 }, group.badge),
      svg("text", { x: CELL_LABEL_LEFT, y: 20 }, label),
    );
    for (const element of [this.frame, this.header]) assign(element, { "data-hue": group.hue });
  }

  move(project: Project): void {
    const { cell } = this;
    const { x, y } = project(cell);
    const far = project({ x: cell.x + cell.width, y: cell.y + cell.height });
    this.box = { ...this.box, x, y };
    assign(this.frame, { x, y, width: far.x - x, height: far.y - y });
    assign(this.header, { transform: `translate(${x} ${y})` });
  }
}
