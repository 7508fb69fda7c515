/** The words over a picture. As many nodes and links are named as have room, the lit ones first. */

import type { Dot, Line, Picture } from "./figures";
import { between, type Box, distance, type Point, type Size } from "./geometry";
import { type Measure, Room, shorten } from "./labels";

export const LINE_HEIGHT = 15;
const MOST_NAMES = 160;
const MOST_TRIES = 500;
const LINK_LABEL_WIDTH = 150;
/** How far along its link a label may stand, best first. */
const SHARES = [0.5, 0.6, 0.4, 0.7, 0.3, 0.8];

export class Names {
  readonly element = document.createElement("div");
  private shown = new Map<Dot | Line, HTMLElement>();
  private readonly figures = new WeakMap<EventTarget, Dot | Line>();

  constructor(private readonly measure: Measure) {}

  get dots(): Dot[] {
    return [...this.shown.keys()].filter((figure) => "node" in figure);
  }

  figureOf(target: EventTarget | null): Dot | Line | undefined {
    return target ? this.figures.get(target) : undefined;
  }

  focus(dot: Dot): void {
    this.shown.get(dot)?.focus({ preventScroll: true });
  }

  /** `resting` is where a dot will come to rest, so that names do not flicker on the way. */
  place(picture: Picture, screen: Size, resting: (dot: Dot) => Point): void {
    const { lit, selected, emphatic } = picture;
    const focused = this.figureOf(document.activeElement);
    const [room, roomForLinks] = [new Room(screen), new Room(screen)];
    const next = new Map<Dot | Line, HTMLElement>();
    const put = (figure: Dot | Line, { x, y, width, height }: Box, shift: Point) => {
      const element = this.shown.get(figure) ?? this.create(figure);
      element.style.translate = `${Math.round(x + shift.x)}px ${Math.round(y + shift.y)}px`;
      element.style.width = `${Math.ceil(width)}px`;
      element.style.height = `${height}px`;
      element.classList.toggle("faded", emphatic && !lit.has(figure));
      element.classList.toggle("selected", figure === selected);
      if ("node" in figure) {
        element.ariaPressed = String(figure === selected);
        element.dataset.hue = String(figure.node.hue);
      }
      next.set(figure, element);
    };
    const lag = (dot: Dot) => {
      const { x, y } = resting(dot);
      return { x: dot.at.x - x, y: dot.at.y - y };
    };
    const inSight = (dot: Dot) => {
      const { x, y } = resting(dot);
      return x > 0 && y > 0 && x < screen.width && y < screen.height;
    };
    const nameDots = (dots: Dot[]) => {
      for (const dot of dots.slice(0, MOST_TRIES)) {
        if (next.size >= MOST_NAMES) return;
        const [{ x, y }, { width, height }] = [resting(dot), dot.room()];
        const left = Math.max(0, Math.min(x - width / 2, screen.width - width));
        const box = room.take([{ x: left, y: y - dot.radius, width, height }]);
        if (!box) continue;
        put(dot, box, lag(dot));
        // A link's label may stand in the empty corners beside a dot.
        const side = 2 * dot.radius + 4;
        roomForLinks.reserve({ x: x - side / 2, y: box.y - 2, width: side, height: side });
        roomForLinks.reserve({ ...box, y: box.y + side - 2, height: height - side + 2 });
      }
    };
    const nameLines = (lines: Line[]) => {
      for (const line of lines) {
        const { source, target, link } = line;
        const [from, to] = [resting(source), resting(target)];
        if (next.size >= MOST_NAMES) return;
        if (!(next.has(source) && next.has(target)) && distance(from, to) < 120) continue;
        if (!next.has(source) && !next.has(target)) continue;
        const width = Math.min(this.measure(link.label), LINK_LABEL_WIDTH) + 8;
        // On the line, or else just above it, where a short one that runs level has room.
        const places = [8, 18].flatMap((rise) =>
          SHARES.map((share) => {
            const { x, y } = between(from, to, share);
            return { x: x - width / 2, y: y - rise, width, height: 16 };
          }),
        );
        const box = roomForLinks.take(places);
        if (box) put(line, box, between(lag(source), lag(target), 0.5));
      }
    };
    const first = (figure: Dot | Line) => Number(figure === selected || figure === focused);
    const byTurn = <T extends Dot | Line>(figures: T[]) =>
      figures.sort((a, b) => first(b) - first(a));
    const dots = picture.dots.filter(inSight);
    // Pointing at something must not move the names, or the pointer would lose it.
    const leads = (dot: Dot) => first(dot) > 0 || picture.leading.has(dot);
    nameDots(byTurn(dots.filter(leads)));
    nameDots(dots.filter((dot) => !leads(dot)));
    const lines = picture.lines.filter((line) => lit.has(line) || !(emphatic || line.link.minor));
    nameLines(
      byTurn(emphatic ? lines : lines.sort((a, b) => Number(a.link.minor) - Number(b.link.minor))),
    );

    for (const [figure, element] of this.shown) if (!next.has(figure)) element.remove();
    for (const element of next.values()) if (!element.isConnected) this.element.append(element);
    this.shown = next;
    // The nodes are one stop for Tab, and the arrow keys move among them.
    const stop = focused && next.has(focused) ? focused : this.dots[0];
    for (const dot of this.dots) next.get(dot)?.setAttribute("tabindex", dot === stop ? "0" : "-1");
  }

  private create(figure: Dot | Line): HTMLElement {
    const element = document.createElement("node" in figure ? "button" : "span");
    if ("node" in figure) {
      const { label } = figure.node;
      const words = figure.lines().join(" ");
      element.className = "node";
      element.textContent = figure.lines().join(" \n");
      element.title = label;
      // Voice control goes by the words that are in sight.
      element.ariaLabel = words === label ? label : `${words} (${label})`;
    } else {
      element.className = "link";
      element.textContent = shorten(figure.link.label, LINK_LABEL_WIDTH, this.measure);
      element.ariaHidden = "true";
    }
    element.dir = "auto";
    this.figures.set(element, figure);
    return element;
  }
}
