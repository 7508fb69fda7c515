import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { bendFor } from "./bends";
import { contains, nearestToward, type Point, type Size } from "./geometry";
import { type Measure, placeLinkLabels, shorten, wrap } from "./labels";
import { layOut } from "./layout";
import type { Emphasis, Scene, SceneNode, Target } from "./scene";
import { CellShape, LINE_HEIGHT, LinkShape, NodeShape, svg } from "./shapes";
import "./view.css";

const MAX_LABEL_WIDTH = 124;
const MAX_LINK_LABEL_WIDTH = 170;
const MAX_ZOOM = 6;
/** What a press of a zoom key multiplies the scale by. */
export const ZOOM_STEP = 1.5;
const ARROW_KEYS: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

export interface GraphEvents {
  /** A click, or Enter. The background gives null. */
  select: (target: Target | null) => void;
  /** A double click on a node, or Enter on the selected one. */
  expand: (nodeId: string) => void;
}

/**
 * Draws a scene in SVG and reports what the reader chooses. It knows no framework and no data
 * format, and changes its scene and its emphasis only when told to.
 */
export class GraphView {
  private readonly root = svg("svg", { class: "graph-view", role: "group" });
  private readonly linkLabels = svg("g", { class: "link-labels", "aria-hidden": "true" });
  private readonly zoomer = zoom<SVGSVGElement, unknown>().scaleExtent([1, MAX_ZOOM]);
  private nodes = new Map<string, NodeShape>();
  private links: LinkShape[] = [];
  private cells: CellShape[] = [];
  private emphasis: Emphasis = null;
  private hovered: Target | null = null;
  private measureLinkLabel: Measure = () => 0;

  constructor(
    container: HTMLElement,
    private readonly events: GraphEvents,
  ) {
    container.append(this.root);
    this.zoomer
      .clickDistance(4)
      .on("zoom", ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
        const project = ({ x, y }: Point) => ({ x: transform.applyX(x), y: transform.applyY(y) });
        for (const shape of [...this.cells, ...this.nodes.values()]) shape.move(project);
        for (const link of this.links) link.move();
        this.paint();
      });
    select(this.root).call(this.zoomer).on("dblclick.zoom", null);
    this.root.addEventListener("click", () => events.select(null));
  }

  /** The room on screen, from which a caller can tell how many nodes will fit. */
  get size(): Size {
    return { width: this.root.clientWidth, height: this.root.clientHeight };
  }

  /** Lay out a scene for the present size and draw it. Call it again after a resize. */
  show(scene: Scene): void {
    const hadFocus = this.root.contains(document.activeElement);
    const measure = this.measurer("--node-font");
    const labelOf = (node: SceneNode) => wrap(node.label, MAX_LABEL_WIDTH, measure);
    const layout = layOut(scene, this.size, (node) => {
      const lines = labelOf(node);
      return { width: Math.max(...lines.map(measure)), height: LINE_HEIGHT * lines.length + 1 };
    });
    const measureHeader = this.measurer("--group-font");
    this.measureLinkLabel = this.measurer("--link-font");
    this.hovered = null;
    this.cells = layout.cells.map((cell) => new CellShape(cell, measureHeader));
    this.nodes = new Map(
      layout.nodes.map((placed) => {
        const { node } = placed;
        return [node.id, new NodeShape(placed, labelOf(node), node.id === scene.centre)];
      }),
    );
    this.links = scene.links.flatMap((link) => {
      const [source, target] = [this.nodes.get(link.source), this.nodes.get(link.target)];
      if (!source || !target || source === target) return [];
      return [
        new LinkShape(link, source, target, bendFor(source.placed, target.placed, layout.nodes)),
      ];
    });
    this.mount();
    const extent: [number, number] = [layout.width, layout.height];
    select(this.root).call((root) => {
      this.zoomer.translateExtent([[0, 0], extent]).transform(root, zoomIdentity);
    });
    const [first] = this.nodes.values();
    first?.element.setAttribute("tabindex", "0");
    if (hadFocus && first) this.focus(first);
  }

  emphasise(emphasis: Emphasis): void {
    this.emphasis = emphasis;
    this.paint();
  }

  zoomBy(factor: number): void {
    this.zoomer.scaleBy(select(this.root), factor);
  }

  private mount(): void {
    for (const [id, node] of this.nodes) {
      this.listen(node.element, { kind: "node", id });
      node.element.addEventListener("dblclick", () => this.events.expand(id));
      node.element.addEventListener("keydown", (event) => this.walk(node, event));
    }
    for (const { element, link } of this.links) this.listen(element, { kind: "link", id: link.id });
    for (const { header, cell } of this.cells) {
      this.listen(header, { kind: "group", id: cell.group.id });
    }
    this.root.replaceChildren(
      ...this.cells.map((cell) => cell.frame),
      // Later elements take the pointer, so the strongest link wins where several cross.
      ...this.links.toSorted((a, b) => a.link.weight - b.link.weight).map((link) => link.element),
      this.linkLabels,
      ...[...this.nodes.values()].map((node) => node.element),
      ...this.cells.map((cell) => cell.header),
    );
  }

  private listen(element: SVGElement, target: Target): void {
    const hover = (hovered: Target | null) => () => {
      this.hovered = hovered;
      this.paint();
    };
    element.addEventListener("pointerenter", hover(target));
    element.addEventListener("pointerleave", hover(null));
    element.addEventListener("click", (event) => {
      event.stopPropagation();
      this.events.select(target);
    });
    element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      if (is(this.emphasis, "node", target.id) && target.kind === "node") {
        this.events.expand(target.id);
      } else this.events.select(target);
    });
  }

  /** The nodes are one stop for Tab, and the arrow keys move among them. */
  private walk(from: NodeShape, event: KeyboardEvent): void {
    const direction = ARROW_KEYS[event.key];
    if (!direction || event.altKey) return;
    event.preventDefault();
    const next = nearestToward(from, direction, this.nodes.values());
    if (next) this.focus(next);
  }

  private focus(node: NodeShape): void {
    for (const other of this.nodes.values()) other.element.tabIndex = other === node ? 0 : -1;
    node.element.focus({ preventScroll: true });
    if (!contains({ x: 0, y: 0, ...this.size }, node.box)) {
      this.zoomer.translateTo(select(this.root), node.placed.x, node.placed.y);
    }
  }

  private paint(): void {
    const { emphasis, hovered } = this;
    const lit = this.links.filter((link) => lights(hovered, link) || lights(emphasis, link));
    const litNodes = new Set(lit.flatMap(({ source, target }) => [source, target]));
    const inSight =
      emphasis?.kind === "node"
        ? this.nodes.has(emphasis.id)
        : this.links.some((link) => lights(emphasis, link));
    this.root.classList.toggle("emphatic", inSight || emphasis?.kind === "nodes");
    for (const link of this.links) {
      link.element.classList.toggle("lit", lit.includes(link));
      link.element.classList.toggle("selected", is(emphasis, "link", link.link.id));
    }
    for (const [id, node] of this.nodes) {
      const selected = is(emphasis, "node", id);
      const listed = emphasis?.kind === "nodes" && emphasis.ids.has(id);
      node.element.classList.toggle("lit", selected || listed || litNodes.has(node));
      node.element.setAttribute("aria-pressed", String(selected));
    }
    this.labelLinks(lit);
  }

  private labelLinks(lit: readonly LinkShape[]): void {
    const { hovered, emphasis, measureLinkLabel: measure } = this;
    const rank = (link: LinkShape) => link.link.weight + Number(lights(hovered, link));
    const labels = lit
      .toSorted((a, b) => rank(b) - rank(a))
      .map((shape) => {
        const { link } = shape;
        // Labels stand nearer the far end, as links crowd together at the node that they share.
        const inward = is(hovered, "node", link.target) || is(emphasis, "node", link.target);
        const at = (share: number) => shape.at(inward ? 1 - share : share);
        return { text: shorten(link.label, MAX_LINK_LABEL_WIDTH, measure), at };
      });
    const obstacles = [...this.nodes.values(), ...this.cells].map(({ box }) => box);
    const placed = placeLinkLabels(labels, obstacles, measure);
    this.linkLabels.replaceChildren(...placed.map(({ text, x, y }) => svg("text", { x, y }, text)));
  }

  /** Measure text in the font that a custom property of view.css names. */
  private measurer(property: string): Measure {
    const context = document.createElement("canvas").getContext("2d");
    if (!context) throw new Error("this browser cannot measure text");
    context.font = getComputedStyle(this.root).getPropertyValue(property);
    return (text) => context.measureText(text).width;
  }
}

function is(emphasis: Emphasis, kind: Target["kind"], id: string): boolean {
  return emphasis?.kind === kind && emphasis.id === id;
}

function lights(emphasis: Emphasis, { link }: LinkShape): boolean {
  return (
    is(emphasis, "link", link.id) ||
    is(emphasis, "node", link.source) ||
    is(emphasis, "node", link.target)
  );
}
