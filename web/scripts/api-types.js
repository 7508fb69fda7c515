// Writes the TypeScript types of the HTTP API. With --check it only says whether they are current.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import openapiTS, { astToString } from "openapi-typescript";

const TYPES = join(import.meta.dirname, "../src/workspace/api/schema.ts");
const HEADER = "// Made from the API's schema by `npm run api-types`. Do not edit.\n\n";
const PRINT_SCHEMA =
  "import json; from ayextractor.server.app import schema; print(json.dumps(schema()))";
const PROSE = new Set(["description", "summary", "title"]);

const inVenv = process.platform === "win32" ? "Scripts/python.exe" : "bin/python";
const python = process.env.PYTHON ?? join(import.meta.dirname, "../../.venv", inVenv);
const printed = execFileSync(python, ["-c", PRINT_SCHEMA], { encoding: "utf-8" });
// Without its prose, a reworded docstring does not make the types stale.
const schema = JSON.parse(printed, (key, value) =>
  PROSE.has(key) && typeof value === "string" ? undefined : value,
);
const types =
  HEADER + astToString(await openapiTS(schema), { formatOptions: { removeComments: true } });

if (!process.argv.includes("--check")) writeFileSync(TYPES, types);
else if (readFileSync(TYPES, "utf-8").replaceAll("\r\n", "\n") !== types) {
  console.error("The API has changed: run `npm run api-types` in web/.");
  process.exit(1);
}
