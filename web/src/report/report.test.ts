import { describe, expect, it } from "vitest";
import { type Knowledge, readKnowledge } from "./knowledge";
import type { Payload } from "./payload";
import { abridge, piecesOf } from "./quote";
import { fromHash, toHash } from "./route";
import { excerptFor } from "./scenes";
import { SearchIndex } from "./search";

const NOTHING: Payload = {
  themes: [],
  sections: [],
  quotes: [],
  claims: [],
  entities: [],
  relations: [],
  values: [],
};

const harbour = readKnowledge({
  ...NOTHING,
  themes: [["Shipping", ""]],
  quotes: [
    ["At dawn the ferry tows a barge and a raft.", null, null],
    ["It does not tow the ferry at 3.5 knots.", null, null],
  ],
  claims: [
    [0, "the ferry", "tows", "a barge", "", [], []],
    [0, "the ferry", "tows", "a raft", "", [], []],
    [1, "It", "does not tow", "the ferry", "at 3.5 knots", [], ["negated"]],
  ],
  entities: [
    ["ferry captain", [], "", 0, []],
    ["ferry", [], "", 0, [0, 1, 2]],
    ["barge", ["Cœur d’Élise"], "", null, [0, 2]],
    ["東京大学", [], "", null, []],
  ],
  relations: [
    [1, 2, "tows", false, [0], 1],
    [2, 1, "tows", true, [2], 0.5],
  ],
});

/** 1,000 entities in 40 themes, all linked to the first. */
const book = readKnowledge({
  ...NOTHING,
  themes: Array.from({ length: 40 }, (_, n) => [`theme ${n}`, ""]),
  quotes: [["", null, null]],
  claims: [[0, "", "", "", "", [], []]],
  entities: Array.from({ length: 1000 }, (_, n) => [`entity ${n}`, [], "", n % 40, [0]]),
  relations: Array.from({ length: 999 }, (_, n) => [0, n + 1, "meets", false, [0], 1]),
});

function excerpt(knowledge: Knowledge, hash: string, width = 740) {
  return excerptFor(knowledge, fromHash(hash, knowledge), { width, height: 780 });
}

describe("search", () => {
  const index = new SearchIndex(harbour);
  const names = (query: string) => index.find(query).entities.map(({ name }) => name);
  const objects = (query: string) => index.find(query).claims.map(({ object }) => object);

  it("ignores case, accents and punctuation in names and aliases", () => {
    expect(names("COEUR d'elise")).toEqual(["barge"]);
  });

  it("puts a whole name before a more salient partial one", () => {
    expect(names("ferry")).toEqual(["ferry", "ferry captain"]);
  });

  it("matches the starts of words, and anywhere in a script without spaces", () => {
    expect(names("erry")).toEqual([]);
    expect(names("大学")).toEqual(["東京大学"]);
  });

  it("finds a fact by the entity that its pronoun stands for", () => {
    expect(objects("barge knots")).toEqual(["the ferry"]);
  });

  it("shows a sentence once when only the quote has the word", () => {
    expect(objects("dawn")).toEqual(["a barge"]);
    expect(objects("raft")).toEqual(["a raft"]);
  });

  it("keeps the parts of a number together", () => {
    expect(objects("3.5")).toEqual(["the ferry"]);
    expect(objects("5.3")).toEqual([]);
  });

  it("finds nothing for punctuation alone", () => {
    expect(index.find(" (* ")).toEqual({ entities: [], claims: [] });
  });
});

describe("routes", () => {
  it.each(["#", "#graph=theme-0&show=entity-1%7Eentity-2", "#graph=entity-2&show=search-a-b+%26"])(
    "%s survives the address bar",
    (hash) => expect(toHash(fromHash(hash, harbour))).toBe(hash),
  );

  it.each(["#graph=theme-9&show=entity-0~entity-1", "#graph=search-x&show=entity-length", "#%"])(
    "%s leads to the overview",
    (hash) => expect(fromHash(hash, harbour)).toEqual({ scope: null, subject: null }),
  );
});

describe("scenes", () => {
  it("draw one link for a pair, whichever way its relations run", () => {
    expect(excerpt(harbour, "#").scene.links).toMatchObject([{ label: "tows +1", dashed: false }]);
  });

  it("show all of a small document", () => {
    const { scene, caption } = excerpt(harbour, "#");
    expect(scene.nodes.map(({ hue }) => hue)).toEqual([0, 0, null, null]);
    expect(caption).toBe("4 entities · 1 theme");
  });

  it("show as much of a book as the screen has room for, and say how much", () => {
    expect(excerpt(book, "#").caption).toBe("32 of 1,000 entities · 32 of 40 themes");
    expect(excerpt(book, "#", 370).caption).toBe("16 of 1,000 entities · 16 of 40 themes");
  });

  it("show a chief entity even if its theme is the last", () => {
    const story = readKnowledge({
      ...NOTHING,
      themes: Array.from({ length: 40 }, (_, n) => [`theme ${n}`, ""]),
      entities: Array.from({ length: 200 }, (_, n) => [`entity ${n}`, [], "", (n + 39) % 40, []]),
    });
    expect(excerpt(story, "#").scene.nodes.map(({ label }) => label)).toContain("entity 0");
  });

  it("make room for a selected neighbour that is too minor to be drawn otherwise", () => {
    const labels = (hash: string) => excerpt(book, hash).scene.nodes.map(({ label }) => label);
    expect(labels("#graph=entity-0")).not.toContain("entity 999");
    expect(labels("#graph=entity-0&show=entity-0~entity-999")).toContain("entity 999");
  });
});

describe("quotes", () => {
  it("are marked by code point", () => {
    const texts = piecesOf("🚢 Ada sails", [[2, 5, "subject"]]).map(({ text }) => text);
    expect(texts).toEqual(["🚢 ", "Ada", " sails"]);
  });

  it("lose only words that are far from a mark", () => {
    const filler = "word ".repeat(100);
    const long = piecesOf(`first ${filler}near Ada sails ${filler}last`, [[511, 514, "subject"]]);
    const text = abridge(long)
      .map((piece) => piece.text)
      .join("");
    expect(text).toMatch(/^ \[…\]( word)+ near Ada sails( word)+ \[…\]$/);

    const short = piecesOf("So Ada sails.", [[3, 6, "subject"]]);
    expect(abridge(short)).toEqual(short);
  });
});
