import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { Instances, Material, Node, quad, sphere, Standard, Unlit } from "../../mod.ts";
import { planesOf } from "../../plugins/formats/video/planes.ts";
import { FfmpegReader } from "../../plugins/formats/video/reader.ts";
import {
  assert,
  assertNear,
  eventually,
  frontCamera,
  pixel,
  plainScene,
  readPicture,
  renderTest,
  runDeno,
  tempFolder,
  test,
} from "../support/mod.ts";

const FORMATS = ["mp4", "webm", "gif"];
const run = (command, ...args) => execFileSync(command, ["-v", "error", ...args], { maxBuffer: 2 ** 26 });

function probe(path) {
  const { streams, packets } = JSON.parse(run("ffprobe", "-of", "json", "-show_streams", "-show_packets", path));
  return { ...streams[0], times: packets.map(({ pts_time }) => Number(pts_time)).sort((a, b) => a - b) };
}

/** Decodes by the file's own tags. ffmpeg's quick way to RGB rounds down, and its own VP9 decoder ignores alpha. */
function decode(path) {
  const { width, height } = probe(path);
  const decoder = path.endsWith(".webm") ? ["-c:v", "libvpx-vp9"] : [];
  const output = "-sws_flags accurate_rnd+full_chroma_int -r 1 -f rawvideo -pix_fmt rgba -";
  const bytes = run("ffmpeg", ...decoder, "-r", "1", "-i", path, ...output.split(" "));
  const length = 4 * width * height;
  return Array.from({ length: bytes.length / length }, (_, i) => ({
    width,
    height,
    color: bytes.subarray(i * length, (i + 1) * length),
  }));
}

/** A disc that crosses the picture and changes colour, on nothing. */
function movingDisc() {
  const scene = plainScene();
  const disc = scene.add(new Node({ mesh: sphere(), material: new Material(Unlit) }));
  const update = ({ frame }) => {
    disc.position = [frame / 16 - 0.25, 0, 0];
    disc.material.set("_Color", `rgb(${20 * frame % 256}, 90, 200)`);
  };
  return { scene, update };
}

renderTest("flat patches decode within 3 of the PNG, and the video is tagged BT.709", async (renderer) => {
  using folder = tempFolder();
  const colors = "000 111 444 808080 ccc fff f00 0f0 00f ff0 0ff f0f c83c28 28a05a 3250c8 e0ac69".split(" ");
  const instances = new Instances(16, (i) => ({
    position: [(i % 4 - 1.5) / 2, ((i >> 2) - 1.5) / 2, 0],
    color: `#${colors[i]}`,
  }));
  const scene = plainScene();
  scene.add(new Node({ mesh: quad({ width: 0.5, height: 0.5 }), material: new Material(Unlit), instances }));
  const save = async (name, count) => (await renderer.save(folder.path(name), scene, frontCamera(), { count }))[0];
  const still = await readPicture(await save("a.png"));
  for (const format of FORMATS) {
    const frames = decode(await save(`a.${format}`, 3));
    assert.equal(frames.length, 3);
    for (let i = 0; i < 16; i++) {
      const x = 21 + 42 * (i % 4);
      const y = 21 + 42 * (i >> 2);
      for (const frame of frames) assertNear(pixel(frame, x, y), pixel(still, x, y), 3, format);
    }
  }
  for (const [name, codec] of [["a.mp4", "h264"], ["a.webm", "vp9"]]) {
    const { codec_name, pix_fmt, color_range, color_space, color_primaries, color_transfer } = probe(folder.path(name));
    assert.deepEqual([codec_name, pix_fmt, color_range], [codec, "yuv420p", "tv"]);
    assert.deepEqual([color_space, color_primaries, color_transfer], ["bt709", "bt709", "bt709"]);
  }
  const mp4 = Deno.readTextFileSync(folder.path("a.mp4"));
  assert.match(mp4, /moov.*mdat.* crf=18\.0 /s);
  assert.ok(Buffer.from(Deno.readFileSync(folder.path("a.gif"))).includes("NETSCAPE2.0\x03\x01\0\0"), "endless loop");
}, { size: [168, 168] });

test("planes hold BT.709's values for each pixel, and repeat the edge to pad", () => {
  const white = [255, 255, 255, 255];
  const red = [255, 0, 0, 128];
  const blue = [0, 0, 255, 0];
  const picture = { width: 3, height: 1, data: Uint8Array.from([...white, ...red, ...blue]) };
  const chroma = [115, 240, 184, 118];
  assert.deepEqual([...planesOf([3, 1], true)(picture)], [235, 63, 32, ...chroma, 255, 128, 0]);
  assert.deepEqual([...planesOf([4, 2], false)(picture)], [235, 63, 32, 32, 235, 63, 32, 32, ...chroma]);
});

renderTest("every frame comes out once, in order and on time, and the same on a second run", async (renderer) => {
  using folder = tempFolder();
  const { scene, update } = movingDisc();
  for (const format of FORMATS) {
    const first = folder.path(`a.${format}`);
    const second = folder.path(`b.${format}`);
    for (const path of [first, second]) {
      await renderer.save(path, scene, frontCamera(), { count: 11, fps: 29.97, update });
    }
    assert.deepEqual(Deno.readFileSync(first), Deno.readFileSync(second));
    const frames = decode(first);
    assert.equal(frames.length, 11);
    assertNear(frames.map((frame) => pixel(frame)[0]), frames.map((_, i) => 20 * i), 9, format);
    assertNear(probe(first).times, frames.map((_, i) => i / 29.97), format === "gif" ? 0.0051 : 0.00051, format);
  }
  assert.equal(probe(folder.path("a.mp4")).r_frame_rate, "2997/100");
});

renderTest("WebM keeps alpha, and MP4 and GIF have smooth edges on white", async (renderer) => {
  using folder = tempFolder();
  const scene = plainScene();
  scene.add(new Node({ mesh: sphere(), material: new Material(Unlit).set("_Color", "black") }));
  const coverage = (await renderer.render(scene, frontCamera())).color.filter((_, i) => i % 4 === 3);
  assert.ok(coverage.some((alpha) => alpha > 100 && alpha < 150));
  for (const format of FORMATS) {
    const [path] = await renderer.save(folder.path(`a.${format}`), scene, frontCamera(), { quality: 100 });
    const [{ color }] = decode(path);
    const shown = coverage.map((_, i) => format === "webm" ? color[4 * i + 3] : 255 - color[4 * i]);
    assertNear(shown, coverage, 16, format);
    assert.equal(color[3], format === "webm" ? 0 : 255);
  }
});

renderTest("a lower quality gives a smaller file", async (renderer) => {
  using folder = tempFolder();
  const scene = plainScene({ environment: undefined });
  scene.add(new Node({ mesh: sphere({ radius: 0.9 }), material: new Material(Standard) }));
  for (const format of FORMATS) {
    const sizes = [];
    for (const quality of [1, 100]) {
      const [path] = await renderer.save(folder.path(`a.${format}`), scene, frontCamera(), { quality });
      sizes.push(Deno.statSync(path).size);
    }
    assert.ok(sizes[0] < sizes[1], `${format}: ${sizes}`);
  }
});

const warnings = [];
renderTest("what a format cannot hold is adjusted, and the user is told", async (renderer) => {
  using folder = tempFolder();
  const scene = plainScene({ background: "#e08040" });
  for (const format of FORMATS) {
    const options = { size: [33, 17], count: 4, fps: 60 };
    const frames = decode((await renderer.save(folder.path(`a.${format}`), scene, frontCamera(), options))[0]);
    const [{ width, height }] = frames;
    assert.deepEqual([width, height, frames.length], format === "mp4" ? [34, 18, 4] : [33, 17, 4]);
    assertNear(pixel(frames[0], width - 1, height - 1), [0xe0, 0x80, 0x40], 3, format);
  }
  assertNear(probe(folder.path("a.gif")).times, [0, 0.02, 0.04, 0.06], 1e-6);
  assert.equal(warnings.length, 2);
  assert.match(warnings[0], /33x17 is padded to 34x18/);
  assert.match(warnings[1], /GIF plays at most 50 frames a second/);
}, { onWarning: (message) => warnings.push(message) });

renderTest("any name is only a name, and an abort leaves an earlier file as it was", async (renderer) => {
  using folder = tempFolder();
  const { scene, update } = movingDisc();
  const inner = "-y pipe:1 %03d 'é\" $HOME";
  const [path] = await renderer.save(folder.path(inner, "-a:%d.mp4"), scene, frontCamera(), { count: 2, update });
  const before = Deno.readFileSync(path);
  const stop = new AbortController();
  const onFrame = ({ frame }) => frame === 40 && stop.abort(new Error("enough"));
  await assert.rejects(
    renderer.save(path, scene, frontCamera(), { count: 1e6, update, onFrame, signal: stop.signal }),
    /enough/,
  );
  assert.deepEqual(folder.list(inner), ["-a:%d.mp4"]);
  assert.deepEqual(Deno.readFileSync(path), before);
});

test("uneven frames are each read once, from any start, though their size changes", async () => {
  using folder = tempFolder();
  // Frame n has the grey level 20 n, and appears after n² seconds.
  const halves = [32, 16].map((side, half) => {
    const frames = `geq=20*(N+${4 * half}),setpts=pow(N+${4 * half}\\,2)/TB`;
    const source = `color=size=${side}x${side}:rate=1:duration=4,format=gray,${frames}`;
    const path = folder.path(`${half}.mkv`);
    run("ffmpeg", "-f", "lavfi", "-i", source, "-c:v", "png", path);
    return `file '${path}'\nduration 16\n`;
  });
  const path = folder.path("uneven.mkv");
  run("ffmpeg", "-f", "concat", "-safe", "0", "-i", folder.write("list", halves.join("")), "-c", "copy", path);
  const reader = await FfmpegReader.open(path, () => {});
  const order = [6, 7, 2, 3, 4, 5, 0, 1];
  const levels = [];
  try {
    for (const frame of order) levels.push((await reader.frameAt(frame ** 2, false)).data[0]);
  } finally {
    await reader.close();
  }
  assertNear(levels, order.map((frame) => 20 * frame), 1);
});

const FFMPEG = execFileSync("/bin/sh", ["-c", "command -v ffmpeg"], { encoding: "utf8" }).trim();

/** Makes a folder to put on the PATH, whose ffmpeg is a shell script. */
function standIn(folder, name, script) {
  Deno.chmodSync(folder.write(`${name}/ffmpeg`, `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`), 0o755);
  return folder.path(name);
}

/** Runs a script that has `save(options)`. The PATH is the whole process's, so it is changed only in another. */
function runWithSave(folder, script) {
  return runDeno([folder.write(
    "script.ts",
    `import { Camera, createRenderer, Scene } from ${JSON.stringify(import.meta.resolve("../../mod.ts"))};
    await using renderer = await createRenderer({ size: [256, 256] });
    const save = (options) => renderer.save("out/a.mp4", new Scene({ environment: null }), new Camera(), options);
    ${script}`,
  )], { cwd: folder.path() });
}

test("a missing, lacking or dying ffmpeg gives one line and leaves no file", async () => {
  using folder = tempFolder();
  const start = 'for last; do :; done; echo half > "${last#file:}";';
  const rename = (from, to) => `for a; do shift; [ "$a" = ${from} ] && a=${to}; set -- "$@" "$a"; done`;
  const cases = [
    [undefined, /^MISSING_DEPENDENCY .*a\.mp4.*not on the PATH.*apt install ffmpeg/],
    [`${rename("libx264", "absent")}; exec "${FFMPEG}" "$@"`, /^MISSING_DEPENDENCY .*no absent encoder/],
    ["echo first >&2; echo second >&2; exit 3", /^OUTPUT_FAILED .*status 3: "first; second"/],
    [`${start} head -c 600000 >/dev/null; kill -KILL $$`, /^OUTPUT_FAILED .*killed by SIGKILL/],
    [`${start} cat >/dev/null; yes chatter | head -n 50000 >&2; echo late >&2; exit 1`, /status 1: .*chatter; late"/],
    [
      `for a; do [ "$last" ] && set -- "$@" "$last"; shift; last=$a; done; exec "${FFMPEG}" "$@" -y /dev/full`,
      /No space/,
    ],
    [`${start} cat >/dev/null; echo '[error] cannot close' >&2`, /^OUTPUT_FAILED .*unfinished: "cannot close"/],
  ];
  const paths = cases.map(([script], i) => script ? standIn(folder, `bin${i}`, script) : folder.path("nothing"));
  const { code, stdout, stderr } = await runWithSave(
    folder,
    `for (const path of ${JSON.stringify(paths)}) {
      Deno.env.set("PATH", path);
      await save({ count: 8 }).catch((error) => console.log(error.code, error.message));
    }`,
  );
  assert.deepEqual([code, stderr], [0, ""]);
  const lines = stdout.trim().split("\n");
  assert.equal(lines.length, cases.length, stdout);
  cases.forEach(([, expected], i) => assert.match(lines[i], expected));
  assert.deepEqual(folder.list("out"), []);
});

test("a GPU packs the planes that the host would, at odd sizes and with alpha", async () => {
  using folder = tempFolder();
  const keeping = standIn(folder, "keeping", 'for last; do :; done; cat > "${last#file:}"');
  const { code, stderr } = await runDeno([folder.write(
    "script.ts",
    `import * as backlot from ${JSON.stringify(import.meta.resolve("../../mod.ts"))};
    await using renderer = await backlot.createRenderer({ size: [641, 359] });
    const scene = new backlot.Scene();
    const material = new backlot.Material(backlot.Standard, { _Color: "orange" });
    scene.add(new backlot.Node({ mesh: backlot.sphere(), material, position: [0.9, -0.4, 0] }));
    const camera = new backlot.Camera({ position: [0, 0, 2] });
    Deno.env.set("PATH", ${JSON.stringify(keeping)});
    for (const format of ["mp4", "webm"]) {
      await renderer.save("planes." + format, scene, camera, { onWarning() {} });
      const { color } = await renderer.render(scene, camera, { opaque: format === "mp4" });
      await Deno.writeFile("pixels." + format, color);
    }`,
  )], { cwd: folder.path(), env: { BACKLOT_SOFTWARE_SHORTCUTS: "off" } });
  assert.equal(code, 0, stderr);
  for (const [format, size, alpha] of [["mp4", [642, 360], false], ["webm", [641, 359], true]]) {
    const data = Deno.readFileSync(folder.path(`pixels.${format}`));
    const expected = planesOf(size, alpha)({ width: 641, height: 359, data });
    assert.ok(new Set(expected).size > 100);
    assert.ok(Buffer.from(expected).equals(Deno.readFileSync(folder.path(`planes.${format}`))), format);
  }
});

test("a hardware encoder is tried first: auto takes one that works or software, and a named one says why not", async () => {
  using folder = tempFolder();
  const having = (codec) =>
    standIn(
      folder,
      codec,
      `for last; do :; done
      case "$*" in
        *${codec}*null\\ -) ;;
        *null\\ -) echo "[h264 @ 0x1] Cannot load the driver" >&2; echo "Error initializing" >&2; exit 1;;
        *) cat >/dev/null; echo "$*" > "\${last#file:}";;
      esac`,
    );
  const cases = [[having("vaapi"), "auto"], [having("none"), "auto"], [having("nvenc"), "nvenc"], [
    having("qsv"),
    "nvenc",
  ]];
  const { stdout, stderr } = await runWithSave(
    folder,
    `for (const [path, encoder] of ${JSON.stringify(cases)}) {
      Deno.env.set("PATH", path);
      const said = await save({ encoder }).then(() => Deno.readTextFile("out/a.mp4"), (error) => error.message);
      console.log(said.trim());
    }`,
  );
  const [vaapi, software, nvenc, refusal] = stdout.split("\n");
  assert.match(vaapi, /format=nv12,hwupload .*-c:v h264_vaapi .*-qp 18 /, stderr);
  assert.match(software, /-c:v libx264 .*-crf 18 /);
  assert.match(nvenc, /-c:v h264_nvenc .*-cq 18 /);
  assert.match(refusal, /nvenc does not work here: "Cannot load the driver"/);
});

test("an abort stops an ffmpeg that has stalled, before or after its last frame", async () => {
  using folder = tempFolder();
  const stall = (reading) => standIn(folder, reading, `${reading} >/dev/null; touch stalled; exec sleep 60`);
  const { code, stdout, stderr } = await runWithSave(
    folder,
    `setTimeout(() => Deno.exit(9), 30_000).unref();
    for (const path of ${JSON.stringify([stall("head -c 1"), stall("cat")])}) {
      Deno.env.set("PATH", path);
      const stop = new AbortController();
      const saving = save({ count: 9, signal: stop.signal }).catch((error) => console.log(error.message));
      while (await Deno.remove("stalled").catch(() => true));
      stop.abort(new Error("enough"));
      await saving;
    }`,
  );
  assert.deepEqual([code, stdout, stderr], [0, "enough\nenough\n", ""]);
  assert.deepEqual(folder.list("out"), []);
});

test("ffmpeg and its draft go when the process is killed", async () => {
  using folder = tempFolder();
  const bin = standIn(folder, "bin", `echo $$ > pid; exec "${FFMPEG}" "$@"`);
  const { signal } = await runWithSave(
    folder,
    `Deno.env.set("PATH", ${JSON.stringify(bin)} + ":" + Deno.env.get("PATH"));
    const onFrame = ({ frame }) => frame > 4 && [...Deno.readDirSync("out")][0] && Deno.kill(Deno.pid, "SIGKILL");
    await save({ count: 1e6, onFrame });`,
  );
  assert.equal(signal, "SIGKILL");
  const pid = Deno.readTextFileSync(folder.path("pid")).trim();
  await eventually(async () => {
    // One that has ended but not yet been collected has no command line.
    assert.equal(await Deno.readTextFile(`/proc/${pid}/cmdline`).catch(() => ""), "");
    assert.deepEqual(folder.list("out"), []);
  });
});
