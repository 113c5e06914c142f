// The MPEG-2 decoder against FFmpeg, on streams from FFmpeg's encoder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { it } from "node:test";
import { open } from "romlens";
import { times } from "../../fixtures/bytes.js";
import { pss } from "../../fixtures/ps2/containers.js";
import { ffmpeg } from "../../scripts/toolchain.js";

const run = (args, input) =>
  execFileSync(ffmpeg(), ["-v", "error", ...args.split(" ").filter(Boolean), "-"], { input, maxBuffer: 1 << 28 });
const INTERLACED = "-vf tinterlace=interleave_top,setfield=tff -flags +ildct+ilme";
const MATRIX = times(64, (n) => 8 + ((n * 7) % 40)).join();

function encode(options, size = "176x144") {
  const source = `testsrc2=s=${size}:r=50,noise=alls=12:allf=t,rotate=t/3`;
  return run(
    `-f lavfi -i ${source} -frames:v 32 -c:v mpeg2video -pix_fmt yuv420p -g 12 -bf 2 -b:v 900k ${options} -f mpeg2video`,
  );
}

function psnr(a, b) {
  assert.equal(a.length, b.length);
  return 10 * Math.log10((255 ** 2 * a.length) / a.reduce((sum, value, n) => sum + (value - b[n]) ** 2, 0));
}

const CASES = [
  ["open groups", ""],
  ["closed groups", "-flags +cgop -sc_threshold 1000000000"],
  ["one long group of P pictures", "-g 300 -bf 0"],
  ["interlaced prediction and DCT", INTERLACED],
  ["interlaced, bottom field first, with skips", `${INTERLACED} -top 0 -b:v 60k -mbd rd`, "160x112"],
  ["alternate scan", `${INTERLACED} -alternate_scan 1`],
  ["intra VLC", "-intra_vlc 1 -q:v 1 -qmin 1"],
  ["the finest quantiser", "-q:v 1 -qmin 1"],
  ["a non-linear, adaptive quantiser", "-non_linear_quant 1 -qmax 28 -lumi_mask 0.3 -scplx_mask 0.5"],
  ...[9, 10, 11].map((bits) => [`${bits}-bit DC`, `-dc ${bits}`]),
  ["loaded matrices", `-intra_matrix ${MATRIX} -inter_matrix ${MATRIX}`],
  ["an odd size and short slices", "-ps 100", "202x94"],
  ["long runs of skipped macroblocks", "-vf drawbox=0:0:700:48:black:fill -b:v 200k", "720x96"],
];

for (const [name, options, size] of CASES) {
  it(`is within 50 dB of FFmpeg with ${name}`, async () => {
    const stream = encode(options, size);
    const [expected, lens] = [run("-i - -fps_mode passthrough -f rawvideo", stream), await open(pss(stream))];
    const frames = await lens.list("frames");
    assert.equal(frames.length * frames[0].size, expected.length);
    // Backwards, so that every frame is also a seek.
    for (const [n, { path, size }] of [...frames.entries()].reverse()) {
      const decibels = psnr(await lens.read(path), expected.subarray(n * size, (n + 1) * size));
      assert.ok(decibels >= 50, `frame ${n}: ${decibels} dB`);
    }
    await lens.close();
  });
}

it("converts colour by limited-range BT.601", async () => {
  const lens = await open(encode(""));
  const [planes, { data, width, height }] = [await lens.read("frames/3"), await lens.picture("frames/3")];
  for (let n = 0; n < width * height; n++) {
    const chroma = width * height + (Math.floor(n / width) >> 1) * (width / 2) + ((n % width) >> 1);
    const [y, u, v] = [
      ((planes[n] - 16) * 255) / 219,
      planes[chroma] - 128,
      planes[chroma + (width * height) / 4] - 128,
    ];
    const exact = [y + 1.596027 * v, y - 0.391762 * u - 0.812968 * v, y + 2.017232 * u];
    assert.ok(exact.every((value, c) => Math.abs(Math.max(0, Math.min(255, value)) - data[4 * n + c]) < 0.6));
  }
  await lens.close();
});

it("reports what it does not decode", async () => {
  const fields = Buffer.from(encode(INTERLACED));
  for (let at = 0; at >= 0; at = fields.indexOf("\0\0\x01\xb5", at + 1, "latin1"))
    if (fields[at + 4] >> 4 === 8) fields[at + 6] &= 0xfd;
  for (const [stream, message] of [
    [encode("-pix_fmt yuv422p"), /4:2:2/],
    [encode("-c:v mpeg1video"), /MPEG-1/],
    [fields, /field pictures/],
  ]) {
    const lens = await open(stream);
    await assert.rejects(lens.picture("frames/0"), { kind: "unsupported", message });
    await lens.close();
  }
});

it("resumes after damage, and gives no wrong frame", async () => {
  const whole = pss(encode("-q:v 2 -flags +cgop -sc_threshold 1000000000"));
  const read = async (bytes) => {
    const lens = await open(bytes);
    const frames = await Promise.all(
      (await lens.list("frames")).map(({ path }) =>
        lens.read(path).then(
          (planes) => Buffer.from(planes).toString("hex"),
          () => undefined,
        ),
      ),
    );
    await lens.close();
    return frames;
  };
  const good = await read(whole);
  const secondPicture = whole.indexOf("\0\0\x01\0", whole.indexOf("\0\0\x01\0", 0, "latin1") + 4, "latin1");
  for (const [from, to] of [
    [32768 + 1000, 32768 + 1600],
    [32768, 49152 + 100],
    [secondPicture, secondPicture + 4],
  ]) {
    const frames = await read(Buffer.from(whole).fill(0xff, from, to));
    assert.ok(frames.includes(undefined) && frames.every((frame) => frame === undefined || good.includes(frame)));
    assert.deepEqual(frames.slice(-10), good.slice(-10));
  }
});
