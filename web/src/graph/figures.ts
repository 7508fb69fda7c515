/** A scene's nodes and links as they stand on the screen, and painting them on a canvas. */

import { between, distance, type Point, type Size } from "./geometry";
import type { Body } from "./layout";
import type { SceneLink } from "./scene";

export interface Dot extends Body {
  /** Where it is drawn, which follows its place in the layout. */
  at: Point;
  radius: number;
  lines: () => string[];
}

export interface Line {
  link: SceneLink;
  source: Dot;
  target: Dot;
}

export interface Picture {
  dots: readonly Dot[];
  lines: readonly Line[];
  lit: ReadonlySet<Dot | Line>;
  /** What is lit apart from the pointer. */
  leading: ReadonlySet<Dot | Line>;
  selected: Dot | Line | undefined;
  /** Whether all that is not lit fades. */
  emphatic: boolean;
  grouped: boolean;
}

/** A canvas knows no custom properties, so it is handed their colours. */
export type Palette = Record<"ink" | "muted" | "accent" | "well", string> & {
  of: (hue: number | null) => string;
};

const FADED = 0.35;
const ARROW = 7;
const SHORTEST_ARROWED = 44;
const GROUND_WIDTH = 74;

export function paint(
  pen: CanvasRenderingContext2D,
  picture: Picture,
  palette: Palette,
  { width, height }: Size,
): void {
  const { dots, lines, lit, selected, emphatic } = picture;
  if (picture.grouped) paintGrounds(pen, picture, palette);
  const isDense = lines.length > 400;
  pen.strokeStyle = pen.fillStyle = palette.muted;
  for (const line of lines) {
    if (lit.has(line)) continue;
    const { minor, weight } = line.link;
    pen.globalAlpha = minor ? 0.09 : emphatic ? 0.16 : isDense ? 0.28 : 0.5;
    // A hairline is many times quicker to draw than a wider one.
    pen.lineWidth = isDense ? 1 / devicePixelRatio : 1.2 + 2 * weight;
    paintLine(pen, line, !(minor || isDense));
  }
  for (const line of lit) {
    if ("node" in line) continue;
    pen.globalAlpha = line === selected ? 1 : 0.8;
    pen.strokeStyle = pen.fillStyle = line === selected ? palette.accent : palette.muted;
    pen.lineWidth = (isDense ? 0.8 : 1.2) + 2 * line.link.weight;
    paintLine(pen, line, true);
  }
  const inSight = dots.filter(
    ({ at, radius: r }) => at.x > -r && at.y > -r && at.x < width + r && at.y < height + r,
  );
  const isSpeck = (dot: Dot) => dot.radius < 2 && !lit.has(dot);
  // Thousands of specks are drawn by colour, as each change of the pen costs more than a speck.
  pen.globalAlpha = emphatic ? FADED : 1;
  const specks = inSight.filter(isSpeck);
  for (const hue of new Set(specks.map(({ node }) => node.hue))) {
    pen.fillStyle = palette.of(hue);
    for (const { at, radius, node } of specks) {
      if (node.hue === hue) pen.fillRect(at.x - radius, at.y - radius, 2 * radius, 2 * radius);
    }
  }
  // The most important come first, and are drawn last.
  for (const dot of inSight.filter((each) => !isSpeck(each)).reverse()) {
    const { at, radius, node } = dot;
    if (dot === selected) disc(pen, at, radius + 4.5, palette.ink, 1);
    if (radius > 4 || dot === selected) disc(pen, at, radius + 2.5, palette.well, 1);
    disc(pen, at, radius, palette.of(node.hue), emphatic && !lit.has(dot) ? FADED : 1);
  }
}

function disc(
  pen: CanvasRenderingContext2D,
  { x, y }: Point,
  radius: number,
  colour: string,
  alpha: number,
) {
  pen.globalAlpha = alpha;
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function paintLine(
  pen: CanvasRenderingContext2D,
  { link, source, target }: Line,
  arrowed: boolean,
) {
  const length = distance(source.at, target.at);
  const short = (by: number) => between(target.at, source.at, (target.radius + by) / length);
  const hasArrow = arrowed && length > SHORTEST_ARROWED;
  const end = hasArrow ? short(3 + ARROW) : target.at;
  if (link.dashed) pen.setLineDash([4, 3]);
  pen.beginPath();
  pen.moveTo(source.at.x, source.at.y);
  pen.lineTo(end.x, end.y);
  pen.stroke();
  if (link.dashed) pen.setLineDash([]);
  if (!hasArrow) return;
  const tip = short(3);
  const [dx, dy] = [(tip.y - end.y) / 2, (end.x - tip.x) / 2];
  pen.beginPath();
  pen.moveTo(tip.x, tip.y);
  pen.lineTo(end.x + dx, end.y + dy);
  pen.lineTo(end.x - dx, end.y - dy);
  pen.fill();
}

/** One wide stroke for each colour, over its nodes and the links among them. */
function paintGrounds(pen: CanvasRenderingContext2D, { dots, lines }: Picture, palette: Palette) {
  pen.save();
  Object.assign(pen, { globalAlpha: 0.09, lineWidth: GROUND_WIDTH, lineCap: "round" });
  for (const hue of new Set(dots.flatMap(({ node }) => node.hue ?? []))) {
    pen.strokeStyle = palette.of(hue);
    pen.beginPath();
    for (const { source, target } of [
      ...dots.map((dot) => ({ source: dot, target: dot })),
      ...lines,
    ]) {
      if (source.node.hue !== hue || target.node.hue !== hue) continue;
      pen.moveTo(source.at.x, source.at.y + 6);
      pen.lineTo(target.at.x + 0.1, target.at.y + 6);
    }
    pen.stroke();
  }
  pen.restore();
}
