import { expect, test } from "vitest";
import { differing, fieldsOf } from "./config/fields";
import { forReaders } from "./messages";
import { cut, tableRows, unframed } from "./spans";

test("a span is found by code points, past a character of two code units", () => {
  const pieces = cut("🐋 Ahab hunts", 100, [{ start: 102, end: 106 }]);
  expect(pieces.map(({ text, within }) => [text, within.length])).toEqual([
    ["🐋 ", 0],
    ["Ahab", 1],
    [" hunts", 0],
  ]);
});

test("spans that overlap or reach outside the text lose none of it", () => {
  const spans = [
    { start: 0, end: 14 },
    { start: 12, end: 99 },
  ];
  const pieces = cut("abcdef", 10, spans);
  expect(pieces.map(({ text }) => text)).toEqual(["ab", "cd", "ef"]);
  expect(pieces[1]?.within).toEqual(spans);
});

test("a table's cells keep their offsets without its frame and rule", () => {
  const table = "<<<TABLE_CONTENT id=1>>>\n| a\\|b | c |\n|---|---|\n| 1 | 2 |";
  const rows = tableRows(unframed(table), 0);
  expect(rows.map((row) => row.map(({ text }) => text.trim()))).toEqual([
    ["a\\|b", "c"],
    ["1", "2"],
  ]);
  for (const { start, text } of rows.flat()) expect(table.startsWith(text, start)).toBe(true);
});

test("a config's fields are read through references and optional types", () => {
  const fields = fieldsOf({
    $defs: { Mode: { title: "Mode", enum: ["fast", "slow"] } },
    properties: {
      hash: { type: "string", readOnly: true },
      mode: { $ref: "#/$defs/Mode" },
      modes: { type: "array", items: { $ref: "#/$defs/Mode" } },
      limit: { title: "Limit", anyOf: [{ type: "integer", maximum: 9 }, { type: "null" }] },
      either: { anyOf: [{ type: "integer" }, { type: "string" }] },
    },
  });
  expect(fields.map(({ name, kind, isOptional }) => [name, kind, isOptional])).toEqual([
    ["mode", "choice", false],
    ["modes", "choices", false],
    ["limit", "number", true],
    ["either", "json", false],
  ]);
  expect(fields[2]).toMatchObject({ title: "Limit", maximum: 9 });
});

test("a swap names a value that goes back to its default", () => {
  const defaults = { hops: 4, sources: [] };
  expect(differing(defaults, defaults, { hops: 1, sources: [] })).toEqual({ hops: 4 });
});

test.each([
  ["it has 900 pages", "split the file, or raise MAX_DOCUMENT_PAGES", "split the file"],
  ["it is protected", "pass it with --password", ""],
  ["it is gone", "`ayextractor docs list` shows them", ""],
])("advice for a terminal is kept from a reader: %s", (cause, fix, left) => {
  expect(forReaders(cause, fix)).toEqual({ cause, fix: left, whole: `${cause}; ${fix}` });
});

test("a setting in a cause is spelled out, and a file's name is left as it is", () => {
  expect(forReaders("no answer within STORE_TIMEOUT_SECONDS; try --debug", null).cause).toBe(
    "no answer within the “store timeout seconds” setting",
  );
  const cause = "ANNUAL_REPORT.pdf is empty, and so is Q1_NOTES.md";
  expect(forReaders(cause, "add another")).toEqual({ cause, fix: "add another", whole: null });
});

test("an agent's name and score are kept from a reader", () => {
  const cause = "the themes are not clearly apart (community_detector confidence 0.50, under 0.6)";
  expect(forReaders(cause, null)).toMatchObject({
    cause: "the themes are not clearly apart",
    whole: cause,
  });
});
