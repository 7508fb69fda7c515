export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** A rectangle, by its top left corner. */
export interface Box extends Point, Size {}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function contains(outer: Box, inner: Box): boolean {
  return (
    inner.x >= outer.x &&
    inner.y >= outer.y &&
    inner.x + inner.width <= outer.x + outer.width &&
    inner.y + inner.height <= outer.y + outer.height
  );
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(b.x - a.x, b.y - a.y);
}

/** The point a share of the way from `a` to `b`. */
export function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

/** The control point of a curve from `a` to `b`, to one side by a share of their distance. */
export function controlPoint(a: Point, b: Point, bend: number): Point {
  const middle = between(a, b, 0.5);
  return { x: middle.x - (b.y - a.y) * bend, y: middle.y + (b.x - a.x) * bend };
}

export function onCurve(a: Point, control: Point, b: Point, share: number): Point {
  return between(between(a, control, share), between(control, b, share), share);
}

/** The nearest point that lies in a direction (a unit vector), favouring those straight ahead. */
export function nearestToward<T extends Point>(
  from: Point,
  direction: Point,
  points: Iterable<T>,
): T | undefined {
  let best: T | undefined;
  let lowest = Infinity;
  for (const point of points) {
    const [dx, dy] = [point.x - from.x, point.y - from.y];
    const ahead = dx * direction.x + dy * direction.y;
    const cost = ahead + 2 * Math.abs(dx * direction.y - dy * direction.x);
    if (ahead > 0 && cost < lowest) [best, lowest] = [point, cost];
  }
  return best;
}
