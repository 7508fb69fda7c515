import { describe, expect, it } from "vitest";
import { cheapest, distance, distanceToward, overlaps, type Point } from "./geometry";
import { byImportance, connect, type Entity, pathBetween } from "./knowledge";
import { Room, shorten, wrap } from "./labels";
import { type Body, layOut } from "./layout";
import { sceneOf } from "./scene";

const SCREEN = { width: 1000, height: 780 };
const measure = (text: string) => 7 * text.length;

function graph(names: string[], pairs: [number, number][]) {
  const entities = names.map((name, rank): Entity => {
    const plain = { aliases: [], type: "", claimCount: 1, links: new Map() };
    return { ...plain, key: `n${rank}`, rank, name, hue: rank % 4 };
  });
  const said = { label: "meets", negated: false, claimCount: 1, salience: 1 };
  const links = connect(
    pairs.map(([a, b]) => ({
      ...said,
      source: entities[a] as Entity,
      target: entities[b] as Entity,
    })),
  );
  return { entities, links };
}

function tree(size: number): Entity[] {
  const names = Array.from({ length: size }, (_, n) => "x".repeat(3 + ((n * 7) % 15)));
  return graph(
    names,
    names.slice(1).map((_, n) => [n >> 1, n + 1]),
  ).entities;
}

function laidOut(
  entities: Entity[],
  before = new Map<string, Point>(),
  grouped = false,
  screen = SCREEN,
) {
  const scene = { ...sceneOf(entities), grouped };
  const bodies = scene.nodes.map((node): Body => ({
    node,
    x: 0,
    y: 0,
    room: () => ({ width: measure(node.label), height: 30 }),
  }));
  Array.from(layOut(bodies, scene, screen, before));
  return new Map(
    bodies.map(({ node, x, y, room }) => [
      node.id,
      { x: x - room().width / 2, y, ...room(), middle: { x, y } },
    ]),
  );
}

describe("the layout", () => {
  it.each([
    ["a tree", 60, false, SCREEN],
    ["groups", 60, true, SCREEN],
    ["a single node", 1, true, SCREEN],
    ["too small a screen", 60, false, { width: 200, height: 120 }],
  ])("gives every name room of its own in %s", (_, size, grouped, screen) => {
    const boxes = [...laidOut(tree(size), new Map(), grouped, screen).values()];
    expect(boxes.filter(({ x, y }) => Number.isFinite(x + y))).toHaveLength(size);
    expect(boxes.filter((a) => boxes.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
  });

  it("is the same every time", () => {
    expect(laidOut(tree(50))).toEqual(laidOut(tree(50)));
  });

  it("leaves a scene nearly as it was when a few nodes are added", () => {
    const entities = tree(48);
    const before = new Map(
      [...laidOut(entities.slice(0, 40))].map(([id, { middle }]) => [id, middle]),
    );
    const after = laidOut(entities, before);
    const moves = [...before].map(([id, was]) =>
      distance(was, after.get(id)?.middle ?? { x: NaN, y: 0 }),
    );
    expect(moves.reduce((sum, move) => sum + move) / moves.length).toBeLessThan(30);
  });
});

describe("knowledge", () => {
  const { entities, links } = graph(
    ["A", "B", "C", "D", "E", "F", "F", "G", "H"],
    [
      [0, 5],
      [0, 6],
      [5, 1],
      [1, 2],
      [2, 8],
      [0, 8],
    ],
  );
  const at = (rank: number) => entities[rank] as Entity;

  it("has a shortest path, whichever way its links run, or none", () => {
    expect(pathBetween(at(6), at(2))?.map(({ rank }) => rank)).toEqual([6, 0, 8, 2]);
    expect(pathBetween(at(0), at(7))).toBeNull();
  });

  it("is shown with the chief first, then the linked, and a namesake last", () => {
    expect(byImportance(entities, links).map(({ rank }) => rank)).toEqual([
      0, 1, 2, 3, 4, 5, 8, 7, 6,
    ]);
  });
});

describe("labels", () => {
  it("are shortened between whole characters", () => {
    expect(shorten("ship", 28, measure)).toBe("ship");
    expect(shorten("a🚢🚢🚢", 35, measure)).toBe("a🚢…");
  });

  it("wrap onto two even lines before they are shortened", () => {
    expect(wrap("North Channel", 98, measure)).toEqual(["North Channel"]);
    expect(wrap("a sea wall of old oak", 105, measure)).toEqual(["a sea wall", "of old oak"]);
    expect(wrap("one two three four five", 56, measure)).toEqual(["one two", "three f…"]);
  });

  it("are left out where no place is free and in sight", () => {
    const room = new Room(SCREEN);
    const places = [-5, 0, 30, 60].map((x) => ({ x, y: 0, width: 40, height: 10 }));
    expect([1, 2, 3].map(() => room.take(places)?.x)).toEqual([0, 60, undefined]);
  });
});

it("an arrow key prefers the node straight ahead, and finds none behind", () => {
  const points = [
    { x: 10, y: 40 },
    { x: 50, y: 0 },
  ];
  const toward = (x: number) =>
    cheapest(points, (point) => distanceToward({ x: 0, y: 0 }, { x, y: 0 }, point));
  expect([toward(1), toward(-1)]).toEqual([points[1], undefined]);
});
