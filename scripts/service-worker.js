// Builds the service worker of a finished site, with the hash of each of its files.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./shell.js";

/** @param {string | Buffer} content */
const hash = (content) => createHash("sha256").update(content).digest("base64");

/** @param {string} site */
export async function buildServiceWorker(site) {
  const names = [
    "index.html",
    "page.js",
    "romlens.wasm",
    ...readdirSync(join(site, "samples")).map((name) => `samples/${name}`),
  ];
  const files = names.map((name) => [
    name.replace("index.html", "./"),
    `sha256-${hash(readFileSync(join(site, name)))}`,
  ]);
  const { build } = await import("esbuild");
  await build({
    entryPoints: [join(ROOT, "www/site/worker/service-worker.ts")],
    define: { SITE: JSON.stringify({ version: hash(JSON.stringify(files)), files }) },
    bundle: true,
    minify: true,
    outdir: site,
  });
}
