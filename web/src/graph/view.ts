import { pointer, select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { type Dot, type Line, paint, type Palette, type Picture } from "./figures";
import {
  between,
  boundsOf,
  cheapest,
  distance,
  distanceToLine,
  distanceToward,
  type Point,
  type Size,
} from "./geometry";
import { wrap } from "./labels";
import { layOut, MARGIN } from "./layout";
import { LINE_HEIGHT, Names } from "./names";
import type { Emphasis, Scene, SceneNode, Target } from "./scene";
import "./view.css";

/** What a press of a zoom key multiplies the scale by. */
export const ZOOM_STEP = 1.5;
const MAX_LABEL_WIDTH = 124;
const [MIN_RADIUS, MAX_RADIUS] = [5, 15];
/** The share of its way that a moving node covers in one frame. */
const EASING = 0.2;
const LAYOUT_MS_PER_FRAME = 6;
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
 * Draws a scene and reports what the reader chooses. Dots and lines are on a canvas, which stays
 * quick for thousands, and names are elements over it. It knows no framework and no data format.
 */
export class GraphView {
  private readonly root = document.createElement("div");
  private readonly canvas = document.createElement("canvas");
  private readonly pen: CanvasRenderingContext2D;
  private readonly names: Names;
  private readonly zoomer = zoom<HTMLDivElement, unknown>().scaleExtent([0.01, 4]).clickDistance(4);
  private readonly widths = new Map<string, number>();
  private transform = zoomIdentity;
  private dots = new Map<string, Dot>();
  private lines: Line[] = [];
  private grouped = false;
  private emphasis: Emphasis = null;
  private hovered: Dot | Line | undefined;
  private layout: Iterator<void> | undefined;
  /** The whole scene stays in sight until the reader moves it. */
  private isFitted = true;
  private frame = 0;
  private colours: Palette | undefined;

  constructor(
    container: HTMLElement,
    private readonly events: GraphEvents,
  ) {
    const pen = this.canvas.getContext("2d");
    if (!pen) throw new Error("this browser cannot draw the graph");
    this.pen = pen;
    this.names = new Names(this.measure);
    Object.assign(this.root, { className: "graph-view", role: "group", ariaLabel: "Graph" });
    this.root.append(this.canvas, this.names.element);
    container.append(this.root);
    this.listen();
  }

  /** The room on screen, from which a caller can tell how many nodes will fit. */
  get size(): Size {
    return { width: this.root.clientWidth, height: this.root.clientHeight };
  }

  /** Draw a scene. What it shares with the last one starts from where it stood, unless `afresh`. */
  show(scene: Scene, afresh = false): void {
    const old = this.dots;
    const before = new Map(afresh ? [] : [...old].map(([id, { x, y }]) => [id, { x, y }]));
    this.dots = new Map(scene.nodes.map((node) => [node.id, this.dotOf(node, old.get(node.id))]));
    this.lines = scene.links.flatMap((link) => {
      const [source, target] = [this.dots.get(link.source), this.dots.get(link.target)];
      return source && target ? [{ link, source, target }] : [];
    });
    // A new node grows out of a neighbour.
    for (const { source, target } of this.lines) {
      if (isNaN(source.at.x)) source.at = target.at;
      else if (isNaN(target.at.x)) target.at = source.at;
    }
    this.grouped = scene.grouped ?? false;
    this.hovered = this.colours = undefined;
    const isSame = before.size === this.dots.size && scene.nodes.every(({ id }) => before.has(id));
    if (!isSame) this.layout = layOut([...this.dots.values()], scene, this.size, before);
    this.isFitted ||=
      afresh ||
      !scene.nodes.some(({ id }) => old.has(id)) ||
      this.dots.size > 2 * old.size ||
      this.dots.size < old.size;
    this.draw();
  }

  emphasise(emphasis: Emphasis): void {
    this.emphasis = emphasis;
    this.draw();
  }

  zoomBy(factor: number): void {
    this.isFitted = false;
    this.zoomer.scaleBy(select(this.root), factor);
    this.redraw();
  }

  fit(): void {
    this.isFitted = true;
    this.redraw();
  }

  /** Call it when the container's size has changed. */
  readonly redraw = (): void => {
    this.frame ||= requestAnimationFrame(() => this.draw());
  };

  private readonly measure = (text: string): number => {
    if (!this.widths.has(text)) {
      this.pen.font = `500 12px ${getComputedStyle(this.root).fontFamily}`;
      this.widths.set(text, this.pen.measureText(text).width);
    }
    return this.widths.get(text) ?? 0;
  };

  /** Of thousands of names few are ever shown, so each is measured when it is first needed. */
  private dotOf(node: SceneNode, old: Dot | undefined): Dot {
    if (old?.node.label === node.label) {
      return Object.assign(old, { node, radius: radiusOf(node), vx: 0, vy: 0 });
    }
    let lines: string[] | undefined;
    const dot: Dot = {
      ...{ node, x: old?.x ?? 0, y: old?.y ?? 0, at: { x: NaN, y: NaN }, radius: radiusOf(node) },
      lines: () => (lines ??= wrap(node.label, MAX_LABEL_WIDTH, this.measure)),
      room: () => ({
        width: Math.max(24, ...dot.lines().map((line) => this.measure(line) + 4)),
        height: Math.max(24, Math.ceil(2 * dot.radius) + 2 + LINE_HEIGHT * dot.lines().length),
      }),
    };
    return dot;
  }

  private draw(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const { size, pen, canvas } = this;
    const dots = [...this.dots.values()];
    for (const until = performance.now() + LAYOUT_MS_PER_FRAME; this.layout;) {
      if (this.layout.next().done) this.layout = undefined;
      if (performance.now() > until) break;
    }
    if (this.isFitted && dots.length > 0) this.frameAll(dots, size);

    const { k, x, y } = this.transform;
    const resting = (dot: Dot) => ({ x: dot.x * k + x, y: dot.y * k + y });
    const eases = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    let isMoving = this.layout !== undefined;
    for (const dot of dots) {
      const goal = resting(dot);
      const isFar = eases && distance(dot.at, goal) > 0.5;
      dot.at = isFar ? between(dot.at, goal, EASING) : goal;
      dot.radius = Math.max(
        1.2,
        radiusOf(dot.node) * Math.min(1, Math.sqrt(k) + dot.node.weight / 2),
      );
      isMoving ||= isFar;
    }
    const picture = this.picture(dots);
    const palette = (this.colours ??= this.palette());
    canvas.width = size.width * devicePixelRatio;
    canvas.height = size.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    paint(pen, picture, palette, size);
    this.names.place(picture, size, resting);
    this.root.ariaBusy = String(isMoving);
    if (isMoving) this.redraw();
  }

  private frameAll(dots: readonly Dot[], { width, height }: Size): void {
    const box = boundsOf(dots);
    const room = [
      Math.max(width - 2 * MARGIN.x, 100),
      Math.max(height - 2 * MARGIN.y, 100),
    ] as const;
    const scale = Math.min(1, room[0] / box.width, room[1] / box.height);
    const fitted = zoomIdentity
      .translate(width / 2, height / 2 - LINE_HEIGHT / 2)
      .scale(scale)
      .translate(-box.x - box.width / 2, -box.y - box.height / 2);
    this.zoomer.transform(select(this.root), fitted);
  }

  private picture(dots: Dot[]): Picture {
    const { emphasis, hovered, lines, grouped } = this;
    const lit = new Set<Dot | Line>();
    const light = (line: Line) => lit.add(line).add(line.source).add(line.target);
    const lightUp = (figure: Dot | Line | undefined) => {
      if (figure) lit.add(figure);
      for (const line of lines) {
        if (line === figure || line.source === figure || line.target === figure) light(line);
      }
    };
    const selected =
      emphasis?.kind === "node"
        ? this.dots.get(emphasis.id)
        : lines.find(({ link }) => emphasis?.kind === "link" && link.id === emphasis.id);
    if (emphasis?.kind === "nodes") {
      for (const dot of dots) if (emphasis.ids.has(dot.node.id)) lit.add(dot);
      lines.filter(({ source, target }) => lit.has(source) && lit.has(target)).forEach(light);
    }
    lightUp(selected);
    const leading = new Set(lit);
    lightUp(hovered);
    return { dots, lines, lit, leading, selected, grouped, emphatic: leading.size > 0 };
  }

  private palette(): Palette {
    const probe = this.root.appendChild(document.createElement("i"));
    const colourOf = (name: string) => {
      probe.style.color = `var(--${name})`;
      return getComputedStyle(probe).color;
    };
    const [ink, muted, accent, well] = [
      colourOf("ink"),
      colourOf("muted"),
      colourOf("accent"),
      colourOf("well"),
    ];
    const hues = new Map<number | null, string>();
    for (const { node } of this.dots.values()) {
      if (hues.has(node.hue)) continue;
      probe.dataset.hue = String(node.hue);
      hues.set(node.hue, colourOf("hue"));
    }
    probe.remove();
    return { ink, muted, accent, well, of: (hue) => hues.get(hue) ?? muted };
  }

  private figureAt(event: MouseEvent): Dot | Line | undefined {
    const [x, y] = pointer(event, this.root);
    return (
      this.names.figureOf(event.target) ??
      cheapest(this.dots.values(), (dot) => distance(dot.at, { x, y }) - dot.radius, 4) ??
      cheapest(
        this.lines.filter(({ link }) => !link.minor),
        ({ source, target }) => distanceToLine({ x, y }, source.at, target.at),
        6,
      )
    );
  }

  private listen(): void {
    const { root, events } = this;
    this.zoomer
      .filter(
        (event: MouseEvent) => event.type !== "mousedown" || !(event.button || this.dragged(event)),
      )
      .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLDivElement, unknown>) => {
        this.transform = transform;
        if (!sourceEvent) return;
        this.isFitted = false;
        this.follow(this.dots.values());
      });
    select(root).call(this.zoomer).on("dblclick.zoom", null);

    const hover = (figure: Dot | Line | undefined) => {
      root.classList.toggle("pointing", figure !== undefined);
      if (figure !== this.hovered) this.redraw();
      this.hovered = figure;
    };
    let held: { dot: Dot; from: Point; hasMoved: boolean } | undefined;
    let clicked: Dot | Line | undefined;
    root.addEventListener("pointerdown", (event) => {
      const dot = event.pointerType === "mouse" && this.dragged(event);
      held = dot ? { dot, from: { x: event.x, y: event.y }, hasMoved: false } : undefined;
    });
    root.addEventListener("pointermove", (event) => {
      if (!event.buttons) hover(this.figureAt(event));
      else if (held && (held.hasMoved ||= distance(held.from, event) > 4)) {
        [held.dot.x, held.dot.y] = this.transform.invert(pointer(event, root));
        this.isFitted = false;
        this.follow([held.dot]);
      }
    });
    root.addEventListener("pointerleave", () => hover(undefined));
    root.addEventListener("click", (event) => {
      if (event.detail > 1 || (event.detail && held?.hasMoved)) return;
      clicked = this.figureAt(event);
      if (clicked && "link" in clicked) events.select({ kind: "link", id: clicked.link.id });
      // A click that comes from a key has no count.
      else if (clicked && !event.detail && (event.target as Element).ariaPressed === "true") {
        events.expand(clicked.node.id);
      } else events.select(clicked ? { kind: "node", id: clicked.node.id } : null);
    });
    root.addEventListener("dblclick", () => {
      if (clicked && "node" in clicked) events.expand(clicked.node.id);
    });
    root.addEventListener("keydown", (event) => {
      const [direction, from] = [ARROW_KEYS[event.key], this.names.figureOf(event.target)];
      if (!direction || event.altKey || !from || "link" in from) return;
      event.preventDefault();
      const next = cheapest(this.names.dots, (dot) => distanceToward(from.at, direction, dot.at));
      if (next) this.names.focus(next);
    });
    // A canvas does not follow the page's colours, but the style makes their change an event.
    root.addEventListener("transitionend", () => {
      this.colours = undefined;
      this.redraw();
    });
  }

  private dragged(event: MouseEvent): Dot | undefined {
    const figure = this.names.figureOf(event.target);
    return figure && "node" in figure ? figure : undefined;
  }

  /** What the hand moves does not ease. */
  private follow(dots: Iterable<Dot>): void {
    for (const dot of dots)
      dot.at = { x: this.transform.applyX(dot.x), y: this.transform.applyY(dot.y) };
    this.redraw();
  }
}

function radiusOf({ weight }: SceneNode): number {
  return MIN_RADIUS + (MAX_RADIUS - MIN_RADIUS) * weight;
}
