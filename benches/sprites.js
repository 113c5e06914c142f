// The main filesystem of full-size ROMs: decompression and pictures in WebAssembly on one core, and the gallery.
// ROMLENS_PEER may name a module that exports `decompress(rom, records)` and `pictures(files)`, to be timed alongside.
import { readFileSync } from "node:fs";
import { best, fullRomPath, inBrowsers, inProcess, report, watch, watched } from "./measure.js";

const peer = process.env.ROMLENS_PEER && (await import(process.env.ROMLENS_PEER));

for (const game of [1, 2, 3]) {
  const rom = readFileSync(fullRomPath(game));
  const document = await inProcess(rom);
  const directories = document.list("files", 0, 1e6, true).map(({ path }) => path);
  const files = directories.flatMap((path) => document.list(path, 0, 1e6, false));
  const megabytes = files.reduce((sum, { size }) => sum + size, 0) / 1e6;
  const withPictures = files.filter(({ kind }) => kind === "image-pack" || kind === "form");
  const units = withPictures.flatMap(({ path, picture }) =>
    picture ? [{ path }] : document.list(path, 0, 1e6, true).filter(({ kind }) => kind !== "folder"),
  );

  // Ours are whole calls through the tree: nothing is kept between them, so the pictures include decompressing their files.
  const times = { decompress: [], pictures: [], peerDecompress: [], peerPictures: [] };
  const records = files.map(({ path }) =>
    Number(document.describe(path).fields.find(({ name }) => name === "ROM offset").value),
  );
  const pictureRecords = records.filter((_, n) => withPictures.includes(files[n]));
  for (let round = 0; round < 5; round++) {
    times.decompress.push(await best(2, () => files.map(({ path }) => document.read(path, 0, 0))));
    times.pictures.push(await best(2, () => units.map(({ path }) => document.picture(path, {}).width)));
    if (!peer) continue;
    times.peerDecompress.push(await best(2, () => peer.decompress(rom, records)));
    times.peerPictures.push(await best(2, () => peer.pictures(peer.decompress(rom, pictureRecords))));
  }
  const [decompress, pictures, peerDecompress, peerPictures] = Object.values(times).map((all) => Math.min(...all));
  report(`Game ${game}: decompressing ${files.length} files`, (1000 * megabytes) / decompress, "MB/s");
  report(`Game ${game}: ${units.length} sprites and textures, ROM to pixels`, pictures, "ms");
  if (!peer) continue;
  report(`Game ${game}: decompression against the peer`, peerDecompress / decompress, "×", { least: 2 });
  report(`Game ${game}: pictures against the peer`, peerPictures / pictures, "×", { least: 2 });
}

await inBrowsers(async (name, visit) => {
  const tab = await visit();
  await tab.choose(fullRomPath(3));
  await tab.find('romlens-gallery[aria-busy="false"] canvas');
  await tab.go("files");
  await tab.inside(watch, { listed: 'romlens-gallery[aria-busy="false"] canvas' });
  await tab.inside((root) => root.dispatchEvent(new Event("change")));
  await tab.click('[data-view="Gallery"]');
  await watched(tab, "listed");
  await tab.inside(async (root) => {
    const scroller = root.querySelector("romlens-gallery .scroller");
    for (let frame = 0; frame < 400; frame++) {
      scroller.scrollTop += frame < 200 ? 60 : scroller.scrollHeight / 200;
      await new Promise(requestAnimationFrame);
    }
  });
  report(`${name}: longest main-thread pause, filling and scrolling`, (await watched(tab, "listed")).blocked, "ms", {
    most: 50,
  });
});
