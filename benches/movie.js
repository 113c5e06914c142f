// MPEG-2 decoding against FFmpeg on one thread, and seeking in a full-size movie.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { ffmpeg } from "../scripts/toolchain.js";
import { CLI, scratchFile } from "../tests/support.js";
import { fullDisc, video } from "./full-disc.js";
import { best, inBrowsers, inProcess, report, time } from "./measure.js";
import { addedMemory } from "./memory.js";

const stream = Buffer.concat(Array(4).fill(readFileSync(video())));
const document = await inProcess(stream);
const frames = document.timeline("", {}).times.length - 1;
const play = () => {
  for (let frame = 0; frame < frames; frame++) document.frame("", frame, {});
};
report("WebAssembly, to RGBA in JavaScript", (1000 * frames) / (await best(3, play)), "frames/s", { least: 500 });

const [path, times] = [scratchFile("a.m2v", stream), [[], [], []]];
const peer = ["-v", "error", "-threads", "1", "-filter_threads", "1", "-i", path];
for (let round = 0; round < 3; round++) {
  times[0].push(await time(() => execFileSync(CLI, ["verify", path], { env: { RAYON_NUM_THREADS: "1" } })));
  times[1].push(await time(() => execFileSync(ffmpeg(), [...peer, "-pix_fmt", "rgba", "-f", "null", "-"])));
  times[2].push(await time(() => execFileSync(ffmpeg(), [...peer, "-f", "null", "-"])));
}
const [ours, toRgba, toPlanes] = times.map((all) => Math.min(...all));
report("Native, to RGBA", (1000 * frames) / ours, "frames/s");
report("Its speed against FFmpeg to RGBA", toRgba / ours, "×");
report("Its speed against FFmpeg with no colour conversion", toPlanes / ours, "×");

const { image, key } = fullDisc();
await inBrowsers(async (name, visit, browser) => {
  const tab = await visit();
  await tab.choose(image);
  await tab.go("MOVIE/M00.MVI");
  const open = async () => {
    await tab.supply(".notice button", "key", key);
    await tab.find("romlens-player canvas");
  };
  report(`${name}: opening a 135 MB movie, which reads all of it`, await time(open), "ms");
  await new Promise((resolve) => setTimeout(resolve, 4000));
  let slowest;
  const seekAbout = async () => {
    slowest = await tab.inside(async (root) => {
      const [slider, times] = [root.querySelector("romlens-player input"), []];
      for (let n = 1; n <= 60; n++) {
        const [frame, start] = [(n * 2711) % slider.max, performance.now()];
        Object.assign(slider, { value: frame }).dispatchEvent(new Event("input"));
        while (!root.querySelector(`[data-frame="${frame}"]`)) await new Promise((resolve) => setTimeout(resolve));
        times.push(performance.now() - start);
      }
      return Math.max(...times);
    });
  };
  const memory = await addedMemory(browser.process().pid, seekAbout);
  report(`${name}: slowest of 60 seeks`, slowest, "ms", { most: 300 });
  report(`${name}: memory that they add`, memory, "MB");
});
