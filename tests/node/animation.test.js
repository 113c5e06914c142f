// Our APNG and GIF files, as FFmpeg reads them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { it } from "node:test";
import { open } from "romlens";
import { ffmpeg } from "../../scripts/toolchain.js";
import { pngPixels, rom, scratchFile, sha256, vector, vectorJson } from "../support.js";

async function readBack(lens, path, form) {
  const file = scratchFile(`a.${form}`, Buffer.from(await (await lens.export(path, form)).arrayBuffer()));
  const probe = JSON.parse(
    execFileSync(ffmpeg("ffprobe"), ["-v", "error", "-of", "json", "-show_packets", "-show_streams", file]),
  );
  const pixels = execFileSync(
    ffmpeg(),
    ["-v", "error", "-i", file, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgba", "-"],
    { maxBuffer: 1 << 28 },
  );
  const size = 4 * probe.streams[0].width * probe.streams[0].height;
  return probe.packets.map((packet, n) => ({
    seconds: Number(packet.duration_time),
    rgba: pixels.subarray(n * size, (n + 1) * size),
  }));
}

/** Transparent pixels have no colour in a GIF. */
const visible = (rgba) => Buffer.from(rgba.map((value, n) => (rgba[n | 3] ? value : 0)));

it("a sprite's animation has its frames and its real delays", async () => {
  const pack = vectorJson("mario-party/index.json").image_packs.find(({ animations }) => animations.length > 0);
  const lens = await open(vector(`mario-party/${pack.input}`));
  for (const [index, { steps }] of pack.animations.entries()) {
    for (const form of ["apng", "gif"]) {
      const frames = await readBack(lens, `animations/${index}`, form);
      assert.equal(frames.length, steps.length);
      for (const [n, { seconds, rgba }] of frames.entries()) {
        assert.ok(
          Math.abs(seconds - (steps[n].duration + 1) / 30) <= (form === "gif" ? 0.01 : 0.0001),
          `${form} ${seconds}`,
        );
        assert.deepEqual(visible(rgba), visible((await lens.frame(`animations/${index}`, n)).data));
      }
    }
  }
  const sheet = pngPixels(await (await lens.export("", "sheet")).arrayBuffer());
  assert.ok(sheet.width > sheet.height && sheet.palette);
  await lens.close();
});

it("an animated background is the base and then each frame, 16 ticks apart", async () => {
  const { backgrounds, animation } = vectorJson("mario-party/roms/mp2-usa.json");
  const lens = await open(rom("mp2-usa.z64"));
  const frames = await readBack(lens, "backgrounds/2", "apng");
  assert.deepEqual(
    frames.map(({ rgba }) => sha256(rgba)),
    [backgrounds[2], ...animation[0].frames].map((frame) => frame.rgba8_sha256),
  );
  for (const { seconds } of [...frames, ...(await readBack(lens, "backgrounds/2", "gif"))])
    assert.ok(Math.abs(seconds - 16 / 30) < 0.01);
  await lens.close();
});
