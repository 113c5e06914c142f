import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { it } from "node:test";
import { gzipSync } from "node:zlib";
import { serve } from "../../scripts/serve.js";
import { buildServiceWorker } from "../../scripts/service-worker.js";
import { ROOT } from "../../scripts/shell.js";
import { rom, scratch } from "../support.js";
import { inEachBrowser, until } from "./browser.js";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const zipped = (name) => gzipSync(readFileSync(join(ROOT, "dist", name)), { level: 9 }).length;

it("keeps the first screen within 60 kB, gzipped", () => {
  assert.ok(zipped("index.html") + zipped("page.js") <= 60_000, `${zipped("page.js")}`);
});

it("keeps the core within 700 kB, gzipped", () => {
  assert.ok(zipped("romlens.wasm") <= 700_000, `${zipped("romlens.wasm")}`);
});

inEachBrowser(({ visit }) => {
  it("works from a sub-path, takes an update, and then works offline", async (t) => {
    const site = join(scratch(), "a/b");
    cpSync(join(ROOT, "dist"), site, { recursive: true });
    const server = await serve(join(site, "../.."));
    t.after(server.close);
    const tab = await visit(t, `${server.url}a/b/`);
    await tab.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    writeFileSync(
      join(site, "index.html"),
      readFileSync(join(site, "index.html"), "utf8").replace("<title>", "<title>new "),
    );
    await buildServiceWorker(site);
    await tab.page.reload();
    await until(
      () =>
        tab.page
          .evaluate(() => {
            navigator.serviceWorker.ready.then((registration) => registration.update());
            return document.title === "new romlens";
          })
          .catch(() => false),
      "the update",
    );
    server.close();
    await tab.page.reload();
    await tab.click("button", "Sample ROM");
    await tab.find(".cell canvas");
  });

  it("takes a file before the core has arrived", async (t) => {
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    const server = await serve(join(ROOT, "dist"), { headers: (path) => (path.endsWith(".wasm") ? held : undefined) });
    t.after(server.close);
    const tab = await visit(t, server.url);
    await tab.choose(rom("mp1-small.v64"));
    await tab.find(".prompt", "Opening mp1-small.v64");
    release();
    await tab.find(".cell canvas");
  });

  it("saves a picture by keyboard alone", async (t) => {
    const tab = await visit(t);
    const reach = (test) =>
      until(() => tab.page.keyboard.press("Tab").then(() => tab.inside(test)), `focus on ${test}`, 5);
    await reach((root) => root.activeElement?.textContent.includes("Sample ROM"));
    await tab.page.keyboard.press("Enter");
    await tab.find(".cell canvas");
    await reach((root) => root.activeElement?.matches("romlens-gallery .scroller"));
    for (const key of ["ArrowRight", "Enter"]) await tab.page.keyboard.press(key);
    await tab.canvas("backgrounds/1");
    await reach((root) => root.activeElement?.dataset.form === "png");
    await tab.page.keyboard.press("Enter");
    await tab.find(".toast", "Saved backgrounds-1.png");
  });

  it("passes axe-core on the main views, and fits 360 px", async (t) => {
    const tab = await visit(t);
    const check = async (view) => {
      await tab.page.evaluate(AXE);
      const found = await tab.page.evaluate(async () =>
        (await window.axe.run()).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      );
      assert.deepEqual(found, [], view);
      await tab.page.setViewport({ width: 360, height: 700 });
      assert.ok(
        await tab.inside((root) => [".app", ".bar"].every((part) => root.querySelector(part).scrollWidth <= 360)),
        view,
      );
      await tab.page.setViewport({ width: 1360, height: 860 });
    };
    await check("first screen");
    await tab.click("button", "Sample ROM");
    const views = {
      backgrounds: ".cell canvas",
      "backgrounds/0": "romlens-stage canvas",
      "strings/unknown": "romlens-table [role=gridcell]",
    };
    for (const [path, selector] of Object.entries(views))
      await tab
        .go(path)
        .then(() => tab.find(selector))
        .then(() => check(path));
    await tab.go("backgrounds/1");
    await tab.click('[data-view="Bytes"]').then(() => check("bytes"));
    await tab.click("#search").then(() => check("search"));
  });
});
