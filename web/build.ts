// usage: node build.ts BUILD_FOLDER APP_FOLDER
//
// Puts the page, the WebAssembly build and the fonts together. `warpglass export --site` adds the course to that.

import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";

import { build, type BuildOptions } from "esbuild";

const [built, app] = process.argv.slice(2).map((path) => resolve(path));
if (!built || !app) throw new Error("usage: node build.ts BUILD_FOLDER APP_FOLDER");
process.chdir(import.meta.dirname);

rmSync(app, { recursive: true, force: true });
mkdirSync(join(app, "fonts"), { recursive: true });
cpSync("static", app, { recursive: true });
cpSync("../packaging/warpglass.svg", join(app, "icon.svg"));

// They do not end in .gz, which some hosts would unpack on the way.
const fonts = join(built, "share/warpglass/fonts");
const sources = {
  "engine.bin": join(built, "warpglass.wasm"),
  "engine-asyncify.bin": join(built, "warpglass-asyncify.wasm"),
  ...Object.fromEntries(readdirSync(fonts).map((font) => [`fonts/${basename(font, ".ttf")}.bin`, join(fonts, font)])),
};
const sizes: Record<string, number> = {};
for (const [name, source] of Object.entries(sources)) {
  const packed = gzipSync(readFileSync(source), { level: 9 });
  writeFileSync(join(app, name), packed);
  sizes[name] = packed.length;
}

const common = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  target: "es2022",
  outdir: app,
  logLevel: "warning",
} as const;
const page = (hasBothPrograms: boolean): BuildOptions => ({
  ...common,
  format: "esm",
  alias: { "warpglass-engine": join(built, "warpglass.js") },
  define: { PACKED_SIZES: JSON.stringify(sizes), HAS_BOTH_PROGRAMS: String(hasBothPrograms) },
});
await build({ ...page(true), entryPoints: { page: "src/main.ts" }, splitting: true });
await build({ ...common, entryPoints: { offline: "src/offline/worker.ts" } });

// For a notebook: the script of an output, and the page as one file that asks no host for anything.
await build({ ...common, entryPoints: { "notebook/output": "src/notebook.ts" } });
const { outputFiles } = await build({ ...page(false), entryPoints: ["src/frame.ts"], write: false });
const head = `<head>
<meta charset="utf-8" />
<meta http-equiv="Content-Security-Policy" content="connect-src 'none'; object-src 'none'" />
<style>${readFileSync("static/page.css", "utf8")}</style>
<script type="module">${outputFiles[0]?.text}</script>
</head>`;
const frame = readFileSync("static/index.html", "utf8").replace(/<img .*/, "");
writeFileSync(
  join(app, "notebook/frame.html"),
  frame.replace(/<head>.*<\/head>/s, () => head),
);
