// Builds the site and serves it.
import { join } from "node:path";
import { serve } from "./serve.js";
import { ROOT } from "./shell.js";

await import("./build.js");
const site = join(ROOT, "dist");
const { url } = await serve(site, { port: Number(process.env.PORT ?? 8080) }).catch(() => serve(site));
console.log(`\nromlens is at ${url}\nPress Ctrl+C to stop.`);
