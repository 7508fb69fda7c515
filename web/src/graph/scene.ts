/** What the graph view draws: a part of a graph that is small enough to read. */
export interface Scene {
  /** The most important first: these get the best places. */
  nodes: readonly SceneNode[];
  links: readonly SceneLink[];
  /** Each group is a titled cell that holds its nodes. With none, the nodes share the canvas. */
  groups: readonly SceneGroup[];
  /** A node to put in the middle, with all others around it. */
  centre?: string;
}

export interface SceneNode {
  id: string;
  label: string;
  /** The tooltip. */
  description: string;
  /** From 0 to 1. */
  weight: number;
  /** Becomes `data-hue`, for which the page's style sets `--hue`. */
  hue: number | null;
  group?: string;
}

export interface SceneLink {
  id: string;
  source: string;
  target: string;
  label: string;
  description: string;
  /** From 0 to 1. */
  weight: number;
  directed: boolean;
  dashed: boolean;
  /** A minor link stays faint until one of its ends is pointed at or selected. */
  minor: boolean;
}

export interface SceneGroup {
  id: string;
  /** Two or three characters, shown on the group's colour. */
  badge: string;
  label: string;
  hue: number | null;
}

/** Something in a scene that the reader can choose. */
export interface Target {
  kind: "node" | "link" | "group";
  id: string;
}

/** What stands out from a scene. A selected node brings its links and their other ends along. */
export type Emphasis = Target | { kind: "nodes"; ids: ReadonlySet<string> } | null;
