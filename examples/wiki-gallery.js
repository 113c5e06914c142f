// Turns a ROM's backgrounds into upload-ready PNGs, a description for each, and a gallery page.
// Usage: node wiki-gallery.js ROM FOLDER
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { open } from "romlens";

const [romPath = "", folder = "upload"] = process.argv.slice(2);
const rom = await open(romPath);
await mkdir(folder, { recursive: true });

/** @param {string} name @param {Blob} file */
const save = async (name, file) =>
  writeFile(join(folder, name), new Uint8Array(await file.arrayBuffer()), { flag: "wx" });

for (const { path } of await rom.list("backgrounds")) {
  const png = await rom.export(path, "png", { set: { names: "wiki", png: "smallest" } });
  await save(png.name, png);
  await save(`${png.name}.txt`, await rom.export(path, "wikitext"));
}
await save("gallery.txt", await rom.export("backgrounds", "wikitext"));
await rom.close();
