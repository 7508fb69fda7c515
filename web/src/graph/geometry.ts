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

export function isWithin(screen: Size, { x, y, width, height }: Box): boolean {
  return x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height;
}

export function boundsOf(points: readonly Point[]): Box {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

export function distance(a: Point, b: Point): number {
  return Math.sqrt((b.x - a.x) ** 2 + (b.y - a.y) ** 2);
}

/** The point a share of the way from `a` to `b`. */
export function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

export function distanceToLine(point: Point, a: Point, b: Point): number {
  const along = (point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y);
  const share = Math.max(0, Math.min(1, along / distance(a, b) ** 2 || 0));
  return distance(point, between(a, b, share));
}

/** The item of the lowest cost, if that is under a limit. */
export function cheapest<T>(items: Iterable<T>, cost: (item: T) => number, limit = Infinity) {
  let best: T | undefined;
  for (const item of items) {
    const own = cost(item);
    if (own < limit) [best, limit] = [item, own];
  }
  return best;
}

/** How far a point lies in a direction (a unit vector). Those straight ahead count as nearer. */
export function distanceToward(from: Point, direction: Point, point: Point): number {
  const [dx, dy] = [point.x - from.x, point.y - from.y];
  const ahead = dx * direction.x + dy * direction.y;
  return ahead > 0 ? ahead + 2 * Math.abs(dx * direction.y - dy * direction.x) : Infinity;
}
