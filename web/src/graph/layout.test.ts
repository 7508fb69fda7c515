import { describe, expect, it } from "vitest";
import { bendFor } from "./bends";
import { contains, nearestToward, overlaps } from "./geometry";
import { placeLinkLabels, shorten, wrap } from "./labels";
import { footprint, layOut } from "./layout";
import type { Scene, SceneNode } from "./scene";

const SCREEN = { width: 740, height: 780 };
const measure = (text: string) => 7 * text.length;
const labelSize = (node: SceneNode) => ({ width: measure(node.label), height: 15 });

function tree(size: number, groups: number): Scene {
  const nodes = Array.from({ length: size }, (_, n) => ({
    id: `n${n}`,
    label: "x".repeat(3 + ((n * 7) % 15)),
    description: "",
    weight: 1 / (1 + n),
    hue: n % 4,
    group: groups ? `g${n % groups}` : undefined,
  }));
  const plain = {
    label: "",
    description: "",
    weight: 0,
    directed: true,
    dashed: false,
    minor: false,
  };
  return {
    nodes,
    links: nodes.slice(1).map(({ id }, n) => ({ ...plain, id, source: `n${n >> 1}`, target: id })),
    groups: Array.from({ length: groups }, (_, n) => ({
      id: `g${n}`,
      badge: "",
      label: "",
      hue: n,
    })),
  };
}

describe("the layout", () => {
  it.each([
    ["cells", tree(60, 9), SCREEN],
    ["one canvas", tree(60, 0), SCREEN],
    ["rings", { ...tree(40, 0), centre: "n0" }, SCREEN],
    ["a single node", tree(1, 1), SCREEN],
    ["too small a screen", tree(60, 5), { width: 200, height: 120 }],
  ])("gives every label room of its own in %s", (_, scene, size) => {
    const layout = layOut(scene, size, labelSize);
    const boxes = layout.nodes.map(footprint);

    expect(boxes).toHaveLength(scene.nodes.length);
    expect(boxes.filter((a) => boxes.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
    for (const placed of layout.nodes) {
      const cell = layout.cells.find(({ group }) => group.id === placed.node.group);
      expect(contains(cell ?? { x: 0, y: 0, ...layout }, footprint(placed))).toBe(true);
    }
  });

  it("keeps to the screen when the labels fit", () => {
    expect(layOut(tree(60, 9), SCREEN, labelSize)).toMatchObject(SCREEN);
  });

  it("is the same every time", () => {
    expect(layOut(tree(50, 3), SCREEN, labelSize)).toEqual(layOut(tree(50, 3), SCREEN, labelSize));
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

  it("are left out where a link has no free place", () => {
    const link = (text: string) => ({ text, at: (share: number) => ({ x: 40 * share, y: 0 }) });
    const placed = placeLinkLabels([link("first"), link("second")], [], measure);
    expect(placed.map(({ text }) => text)).toEqual(["first"]);
  });
});

it("a link is straight unless a node is in its way", () => {
  const [node] = tree(1, 0).nodes as [SceneNode];
  const at = (x: number, y: number) => ({
    node,
    x,
    y,
    radius: 5,
    label: { width: 30, height: 15 },
  });
  const [from, to] = [at(0, 0), at(300, 0)];
  expect(bendFor(from, to, [from, to, at(150, 80)])).toBe(0);
  expect(bendFor(from, to, [from, to, at(150, 0)])).not.toBe(0);
});

it("an arrow key prefers the node straight ahead, and finds none behind", () => {
  const [ahead, aside] = [
    { x: 50, y: 0 },
    { x: 10, y: 40 },
  ];
  expect(nearestToward({ x: 0, y: 0 }, { x: 1, y: 0 }, [aside, ahead])).toBe(ahead);
  expect(nearestToward({ x: 0, y: 0 }, { x: -1, y: 0 }, [aside, ahead])).toBeUndefined();
});
