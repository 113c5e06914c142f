// The package as other sites use it, and the mistakes that they can make.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { serve } from "../../scripts/serve.js";
import { ROOT } from "../../scripts/shell.js";
import { rom, scratch } from "../support.js";
import { inEachBrowser, until } from "./browser.js";

async function served(t, folder, headers) {
  const server = await serve(folder, { headers: (path) => headers?.(path) || undefined });
  t.after(server.close);
  return server.url;
}

/** A folder with a page that has one script and the element. */
function host(script) {
  const folder = scratch();
  writeFileSync(join(folder, "index.html"), `<script type="module" src="${script}"></script><rom-lens></rom-lens>`);
  return folder;
}

inEachBrowser(({ visit, name }) => {
  async function opened(t, url, selector, text) {
    const tab = await visit(t, url);
    await tab.choose(rom("mp1-small.v64"));
    await tab.find(selector, text);
    return tab;
  }
  const refused = async (t, url, advice) => (await opened(t, url, "[role=alert]", advice)).errors.splice(0);
  const cors = { "access-control-allow-origin": "*" };

  it("works from one script tag on another origin", async (t) => {
    const library = await served(t, join(ROOT, "lib"), () => cors);
    await opened(t, await served(t, host(`${library}element.js`)), ".cell canvas");
  });

  it("works through a bundler", async (t) => {
    const folder = host("app.js");
    mkdirSync(join(folder, "node_modules"));
    symlinkSync(ROOT, join(folder, "node_modules/romlens"));
    const contents = `import { preload } from "romlens/element"; import wasm from "romlens/romlens.wasm"; preload({ wasm });`;
    const outfile = join(folder, "app.js");
    await build({
      stdin: { contents, resolveDir: folder },
      bundle: true,
      format: "esm",
      loader: { ".wasm": "file" },
      outfile,
    });
    await opened(t, await served(t, folder), ".cell canvas");
  });

  it("names CORS when the core's host does not send it", async (t) => {
    const library = await served(t, join(ROOT, "lib"), (path) => path.endsWith(".js") && cors);
    await refused(t, await served(t, host(`${library}element.js`)), "Access-Control-Allow-Origin");
  });

  it("names the core when it was not uploaded", async (t) => {
    const folder = host("element.js");
    cpSync(join(ROOT, "lib/element.js"), join(folder, "element.js"));
    await refused(t, await served(t, folder), "Put romlens.wasm beside the script");
  });

  const mistakes = {
    "application/wasm": (path) => path.endsWith(".wasm") && { "content-type": "text/plain" },
    "wasm-unsafe-eval": () => ({ "content-security-policy": "script-src 'self' blob:" }),
    "worker-src": () => ({ "content-security-policy": "worker-src 'self'" }),
    "connect-src": () => ({ "content-security-policy": "connect-src 'none'" }),
  };
  for (const [advice, headers] of Object.entries(mistakes)) {
    it(`names ${advice} when that is what the host lacks`, async (t) => {
      await refused(t, await served(t, join(ROOT, "dist"), headers), advice);
    });
  }

  it("says to serve a page that was opened from disk", async (t) => {
    const tab = await visit(t, pathToFileURL(join(ROOT, "dist/index.html")).href);
    // Chromium does not run the script at all, and Firefox may.
    if (await tab.inside((root) => Boolean(root))) {
      await tab.choose(rom("mp1-small.v64"));
      await tab.find("[role=alert]", "over HTTP");
    } else {
      const shown = (note) => getComputedStyle(note).opacity === "1" && note.textContent;
      assert.match(await until(() => tab.page.$eval("rom-lens > p", shown), "the note"), /over HTTP/);
    }
    tab.errors.length = 0;
  });

  it("copies a picture", async (t) => {
    const tab = await visit(t);
    await tab.choose(rom("mp1-small.v64"));
    await tab.go("backgrounds/0/tiles/1");
    const expected = await tab.canvas("backgrounds/0/tiles/1");
    await tab.click("button", "Copy picture");
    await tab.find(".toast", "Copied the picture");
    // Firefox asks its user before a page may read the clipboard.
    if (name === "Firefox") return;
    await tab.page.browserContext().overridePermissions(tab.page.url().split("#")[0], ["clipboard-read"]);
    const pasted = await tab.page.evaluate(async () => {
      const picture = await createImageBitmap(await (await navigator.clipboard.read())[0].getType("image/png"));
      const context = new OffscreenCanvas(64, 48).getContext("2d");
      context.drawImage(picture, 0, 0);
      return [...context.getImageData(0, 0, 64, 48).data];
    });
    assert.deepEqual(Buffer.from(pasted), expected);
  });
});
