import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { open } from "romlens";
import { serve } from "../../scripts/serve.js";
import { ROOT } from "../../scripts/shell.js";
import { rom, scratch, vector } from "../support.js";
import { inEachBrowser, until } from "./browser.js";
import { isInstalled, startWiki } from "./mediawiki.js";

const MARKUP = [
  "[[a]] {{b}} ''c''",
  "<b onclick=x>d|e",
  "~~~~ __TOC__ !!",
  "* f &amp; RFC 1",
  "mailto:g",
  "==h==.scr",
  " -{i}-",
];

describe("MediaWiki", { skip: !isInstalled && !process.env.CI && "MediaWiki is not installed" }, () => {
  const asked = [];
  let [bundle, wiki] = [];
  before(async () => {
    bundle = await serve(join(ROOT, "lib"), {
      headers: (path) => asked.push(path) && { "access-control-allow-origin": "*" },
    });
    wiki = await startWiki(new URL(bundle.url).origin);
    const hostile = '<div style="color:red;font-size:60px">';
    wiki.edit(
      "Board",
      `${hostile}{{Romlens|backgrounds/0}}{{Romlens|backgrounds/1|game=Mario Party 1}}{{Romlens|strings/unknown}}</div>{{Romlens}}`,
    );
  });
  after(() => {
    bundle?.close();
    wiki?.close();
  });

  inEachBrowser(({ visit, name }) => {
    it("shows the sample in every figure after one choice", async (t) => {
      asked.length = 0;
      const { page } = await visit(t, `${wiki.origin}/index.php?title=Board`);
      const find = (n, selector) =>
        until(
          async () =>
            (
              await page.evaluateHandle(
                (n, selector) =>
                  document.querySelectorAll("romlens-figure, rom-lens")[n]?.shadowRoot?.querySelector(selector),
                n,
                selector,
              )
            ).asElement(),
          `${selector} in figure ${n}`,
        );
      const input = await find(0, "input");
      assert.deepEqual(asked, ["/wiki.js"]);
      const sent = [];
      page.on("request", (request) => request.method() === "GET" || sent.push(request.url()));
      await input.uploadFile(join(ROOT, "dist/samples/sample-rom.zip"));
      assert.ok(
        await (await find(0, "canvas")).evaluate(
          (canvas) => canvas.getContext("2d").getImageData(9, 9, 1, 1).data[3] === 255,
        ),
      );
      await Promise.all([find(2, "romlens-table [role=gridcell]"), find(3, "romlens-inspector .cell")]);
      const [text, size] = await (await find(1, "[role=status]")).evaluate((line) => [
        line.textContent,
        getComputedStyle(line).fontSize,
      ]);
      assert.match(text, /from Mario Party 1, but your file is Mario Party 2/);
      assert.deepEqual([size, sent], ["14px", []]);
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `wiki-${name}.png`), fullPage: true });
    });
  });

  it("parses our wikitext for names full of markup as text", async () => {
    const data = readFileSync(vector("hvq/background-hvq2.hvqdir"));
    const lens = await open(MARKUP.map((name) => ({ name, data })));
    const entries = await lens.list();
    const gallery = await wiki.parse(await (await lens.export("", "wikitext")).text());
    const names = await Promise.all(
      entries.map(async ({ path }) => (await lens.export(path, "png", { set: { names: "wiki" } })).name),
    );
    assert.deepEqual(
      gallery.images.map((name) => name.replaceAll("_", " ").toLowerCase()),
      names.map((name) => name.toLowerCase()),
    );
    const descriptions = await Promise.all(
      entries.map(async ({ path }) => wiki.parse(await (await lens.export(path, "wikitext")).text())),
    );
    for (const { text, links, templates, externallinks } of [gallery, ...descriptions]) {
      assert.deepEqual([links, templates, externallinks], [[], [], []]);
      assert.doesNotMatch(text, /<(b|i|pre)[ >]|\(UTC\)|id="toc"/);
    }
    await lens.close();
  });
});

it("runs the example, whose gallery names the files that it wrote", () => {
  const folder = scratch();
  execFileSync("node", [join(ROOT, "examples/wiki-gallery.js"), rom("mp3-usa.z64"), folder]);
  const named = readFileSync(join(folder, "gallery.txt"), "utf8").match(/(?<=^File:)[^|]+/gm);
  assert.deepEqual(
    named.toSorted(),
    readdirSync(folder)
      .filter((name) => name.endsWith(".png"))
      .sort(),
  );
  assert.ok(named.includes("Mario Party 3 (USA) - Chilly Waters board (backgrounds 3).png"), named.join());
});
