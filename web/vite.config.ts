import { readFileSync } from "node:fs";
import { defineConfig, type Plugin, type UserConfig } from "vite";

const PACKAGE_FOLDER = /^.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/;
const FONTS = ["@fontsource-variable/inter", "@fontsource-variable/jetbrains-mono"];
const ENDS_SCRIPT = /<\/script|<!--/i;

/** The licence of each bundled package, with the packages that share a text named together. */
function notices(moduleIds: readonly string[]): string {
  const packagesByText = new Map<string, Set<string>>();
  for (const id of moduleIds.toSorted()) {
    const [folder, name] = PACKAGE_FOLDER.exec(id.replaceAll("\\", "/")) ?? [];
    if (!folder || !name) continue;
    const text = readFileSync(`${folder}/LICENSE`, "utf-8").trim();
    packagesByText.set(text, (packagesByText.get(text) ?? new Set<string>()).add(name));
  }
  return [...packagesByText]
    .map(([text, names]) => `/*! ${[...names].join(", ")}\n\n${text}\n*/\n`)
    .join("");
}

/** The script is pasted into each report, so it carries its notices and cannot end its element. */
function inlineScript(): Plugin {
  return {
    name: "inline-script",
    generateBundle(_, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type !== "chunk") continue;
        file.code = notices(file.moduleIds) + file.code;
        if (ENDS_SCRIPT.test(file.code)) this.error(`${file.fileName} cannot be inlined in HTML`);
      }
    },
  };
}

/** The page's licences go in a file beside it, with those of the fonts that its style names. */
function licenceFile(): Plugin {
  return {
    name: "licence-file",
    generateBundle() {
      const fonts = FONTS.map((name) => `${import.meta.dirname}/node_modules/${name}`);
      const source = notices([...this.getModuleIds(), ...fonts]);
      this.emitFile({ type: "asset", fileName: "licences.txt", source });
    },
  };
}

const debuggerPage: UserConfig = {
  plugins: [licenceFile()],
  build: {
    outDir: "../src/ayextractor/server/static",
    emptyOutDir: true,
    // The page's Content-Security-Policy allows no data: address.
    assetsInlineLimit: 0,
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // React Query marks its files "use client", which only a server renderer reads.
    rolldownOptions: {
      onLog: (level, log, print) => log.code !== "MODULE_LEVEL_DIRECTIVE" && print(level, log),
    },
  },
};

const reportScript: UserConfig = {
  plugins: [inlineScript()],
  build: {
    outDir: "../src/ayextractor/report/static",
    emptyOutDir: true,
    lib: {
      entry: "src/report/main.ts",
      formats: ["iife"],
      name: "report",
      fileName: () => "report.js",
      cssFileName: "report",
    },
  },
};

export default defineConfig(({ mode }) => (mode === "report" ? reportScript : debuggerPage));
