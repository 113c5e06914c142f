// The full-size disc that the benchmarks use.
import { execFileSync } from "node:child_process";
import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { cat, random, times } from "../fixtures/bytes.js";
import { tim2 } from "../fixtures/ps2/assets.js";
import { archive, bank, iso, pack, pss } from "../fixtures/ps2/containers.js";
import { ffmpeg } from "../scripts/toolchain.js";
import { romlens, vector } from "../tests/support.js";
import { kept } from "./measure.js";

/** Ten seconds of 512 x 448 video at 6 Mbit/s: a grainy flight over the island map. */
export function video() {
  const still = kept("island.png", (out) =>
    romlens("get", vector("hvq/background-mps.hvqdir"), "--as", "png", "-o", out),
  );
  const filter = "crop=640:560:300+250*sin(t):80+70*cos(1.3*t),scale=512:448,noise=alls=8:allf=t,format=yuv420p";
  const coding =
    "-c:v mpeg2video -b:v 6M -minrate 6M -maxrate 6M -bufsize 1835k -g 15 -bf 2 -aspect 4:3 -f mpeg2video".split(" ");
  return kept("island.m2v", (out) =>
    execFileSync(ffmpeg(), [
      "-v",
      "error",
      "-loop",
      "1",
      "-framerate",
      "30000/1001",
      "-i",
      still,
      "-t",
      "10",
      "-vf",
      filter,
      ...coding,
      out,
    ]),
  );
}

/** 10,631 members in about 1.9 GB, and ten movies of about 135 MB. */
function writeDisc(path, key) {
  const r = random("disc");
  const texture = (side) =>
    tim2(
      { width: side, height: side, indices: r.bytes(side * side) },
      times(256, () => [...r.bytes(3), 255]),
    );
  const kinds = times(200, (n) =>
    pack({
      "skin.img": bank({ a: texture(128), b: texture(64) }),
      "body.mds": r.bytes(n % 10 ? r.int(1000, 180_000) : 750_000),
    }),
  );
  const { index, parts } = archive(
    Object.fromEntries(times(10631, (n) => [`d${n >> 10}/m${n >> 6}/f${n & 63}.chr`, kinds[n % 200]])),
  );
  const movie = pss(readFileSync(video())).map((byte, n) => byte ^ key[n % key.length]);
  const movies = Object.fromEntries(times(10, (n) => [`M0${n}.MVI`, [...times(17, () => movie), Buffer.alloc(4)]]));
  const file = openSync(path, "w");
  for (const part of iso({
    "SYSTEM.CNF": cat("BOOT2 = cdrom0:\\LENS_000.02;1"),
    "DATA.HD6": index,
    "DATA.DAT": parts,
    MOVIE: movies,
  }))
    writeSync(file, part);
  closeSync(file);
}

/** An image, its authored movie key, and a folder of its files. ROMLENS_DISC and ROMLENS_KEY may name others. */
export function fullDisc() {
  const key =
    process.env.ROMLENS_KEY ?? kept("authored-key.bin", (out) => writeFileSync(out, random("key").bytes(2048)));
  const image = process.env.ROMLENS_DISC ?? kept("full.iso", (out) => writeDisc(out, readFileSync(key)));
  return {
    image,
    key,
    folder: kept(process.env.ROMLENS_DISC ? "disc" : "own-disc", (out) => romlens("extract", image, "--out", out)),
  };
}
