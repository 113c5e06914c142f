// Builds the npm package into lib/ and the static site into dist/.
import { cpSync, mkdirSync, rmSync } from "node:fs";
import { buildCore } from "./core.js";
import { buildServiceWorker } from "./service-worker.js";
import { ROOT, run } from "./shell.js";
import { nodePackages } from "./toolchain.js";

process.chdir(ROOT);
nodePackages();
const esbuild = await import("esbuild");

/** @type {import("esbuild").BuildOptions} */
const COMMON = {
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  legalComments: "eof",
  logLevel: "warning",
};

/** @param {string} entry @param {import("esbuild").BuildOptions} [options] */
async function bundleToText(entry, options) {
  return (
    (await esbuild.build({ ...COMMON, entryPoints: [entry], ...options, write: false })).outputFiles[0]?.text ?? ""
  );
}

async function buildScripts() {
  // The worker and the styles travel inside the scripts, so that nothing is fetched after the page has loaded.
  const define = {
    WORKER_SOURCE: JSON.stringify(await bundleToText("www/api/browser-worker.ts", { format: "iife" })),
    STYLES: JSON.stringify(await bundleToText("www/ui/styles/index.css")),
  };
  const entryPoints = { index: "www/api/index.ts", element: "www/ui/index.ts", wiki: "www/wiki/index.ts" };
  await esbuild.build({ ...COMMON, define, entryPoints, outdir: "lib" });
  const nodeEntries = { node: "www/api/node.ts", "node-worker": "www/api/node-worker.ts" };
  await esbuild.build({ ...COMMON, platform: "node", minify: false, entryPoints: nodeEntries, outdir: "lib" });
  await esbuild.build({ ...COMMON, define, entryPoints: ["www/site/page.ts"], outdir: "dist" });
  cpSync("build/core/romlens.wasm", "lib/romlens.wasm");
}

function buildTypes() {
  run(["node", "node_modules/typescript/bin/tsc", "--project", "tsconfig.lib.json"]);
  cpSync("build/core/romlens.d.ts", "lib/types/build/core/romlens.d.ts");
}

function buildSite() {
  cpSync("lib/romlens.wasm", "dist/romlens.wasm");
  cpSync("www/index.html", "dist/index.html");
  run(["node", "fixtures/samples.js", "dist/samples"]);
}

buildCore();
for (const folder of ["lib", "dist"]) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
}
await buildScripts();
buildTypes();
buildSite();
await buildServiceWorker("dist");
