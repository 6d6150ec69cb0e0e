import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { Camera, Scene, styleVolume } from "../../../mod.ts";
import { histogramWindow } from "../../../plugins/formats/volume/window.ts";
import { assert, assertFails, assertNear, assertSamePicture, pixel, test } from "../../support/mod.ts";
import { alphaOf, CENTRED, CODES, cube, FLOATS, fog, front, nifti, phantom, SIZE, volumeTests } from "./support.ts";

volumeTests("NIfTI files", {
  async "an asymmetric phantom looks the same however it is stored"({ draw }) {
    const camera = new Camera({ position: [-0.05, 0.05, 0.065], target: [-0.006, 0.01, 0.012] });
    const pixdim = [1, 1, 1.5, 2];
    const plain = (options, store = (value) => value) =>
      nifti(SIZE, (...at) => store(phantom(...at)), { pixdim, ...options });
    const wrongQform = [1, 0, 0, 5, 5, 5];
    const files = {
      gzip: gzipSync(plain()),
      "NIfTI-2": plain({ version: 2, type: "Int16", sform: [1, 0, 0, 0, 0, 1.5, 0, 0, 0, 0, 2, 0] }),
      "big-endian NIfTI-2": plain({ version: 2, little: false, type: "Float64", qform: [0, 0, 0, 0, 0, 0] }),
      "an extension": plain({ gap: 32 }),
      "no offset": plain({ offset: 0 }),
      "a scale": plain({ type: "Int8", scaling: [0.5, 60] }, (value) => 2 * value - 120),
      "a negative scale": plain({ type: "Int32", scaling: [-0.25, 0] }, (value) => -4 * value),
      "a scale of NaN": plain({ scaling: [NaN, NaN] }),
      "the top bit of uint16": plain({ type: "Uint16", scaling: [1 / 512, 0] }, (value) => 512 * value),
      "the top bit of uint32": plain({ type: "Uint32", scaling: [2 ** -25, 0] }, (value) => 2 ** 25 * value),
      metres: plain({ units: 1 + 8, pixdim: [1, 0.001, 0.0015, 0.002] }),
      micrometres: plain({ units: 3, pixdim: [1, 1000, 1500, 2000] }),
      "no units": plain({ units: 0 }),
      "4D": gzipSync(nifti([...SIZE, 3], (r, a, s, t) => t ? 200 : phantom(r, a, s), { pixdim })),
      "a mirroring sform, over a qform": nifti(SIZE, (i, j, k) => phantom(11 - i, j, k), {
        sform: [-1, 0, 0, 11, 0, 1.5, 0, 0, 0, 0, 2, 0],
        qform: wrongQform,
      }),
      "an sform that swaps axes": nifti([10, 12, 16], (i, j, k) => phantom(j, 15 - k, i), {
        sform: [0, 1, 0, 0, 0, 0, -1.5, 22.5, 2, 0, 0, 0],
      }),
      "a half turn with qfac": nifti(SIZE, (i, j, k) => phantom(11 - i, j, k), {
        pixdim: pixdim.with(0, -1),
        qform: [0, 1, 0, 11, 0, 0],
      }),
      "a quarter turn": nifti([16, 12, 10], (i, j, k) => phantom(11 - j, i, k), {
        pixdim: [1, 1.5, 1, 2],
        qform: [0, 0, Math.SQRT1_2, 11, 0, 0],
      }),
      "an sform of zeros": plain({ sform: Array(12).fill(0), qform: [0, 0, 0, 0, 0, 0] }),
    };
    for (const type of Object.keys(CODES)) files[`big-endian ${type}`] = plain({ type, little: false });
    const onBlack = ({ color }) => color.map((value, i) => i % 4 === 3 ? value : value * color[i | 3] / 255);
    const expected = await draw(plain(), undefined, camera);
    assert.ok(expected.color.filter((value, i) => i % 4 === 3 && value > 200).length > 400);
    for (const [name, file] of Object.entries(files)) {
      assertNear(onBlack(await draw(file, undefined, camera)), onBlack(expected), 2, name);
    }
  },

  async "superior is +Y, anterior +Z and right -X, in metres"({ load, draw }) {
    const file = nifti(SIZE, phantom, { sform: [1, 0, 0, 100, 0, 2, 0, 200, 0, 0, 3, 300] });
    using model = await load(file);
    const { min, max } = model.bounds();
    assertNear([...min, ...max], [-0.1115, 0.2985, 0.199, -0.0995, 0.3285, 0.231], 1e-7);

    const corner = cube((r, a, s) => r >= 8 && a >= 8 && s >= 8 ? 255 : 0);
    const frame = await draw(corner, { thickness: 1e-5 }, front(), { passes: ["color", "depth"] });
    assert.deepEqual([[16, 16], [48, 16], [16, 48], [48, 48]].map((at) => alphaOf(frame, ...at)), [255, 0, 0, 0]);
    assertNear(pixel(frame, 16, 16, "depth"), [0.092], 1e-4);
  },

  async "a sheared volume leans"({ draw }) {
    const sform = [0.5, 0, 0.5, -7.5, ...CENTRED.slice(4)];
    const frame = await draw(cube(() => 1, { sform }), { transfer: fog(0.1) }, front(), FLOATS);
    const inside = 1 - 0.9 ** 16;
    assertNear([[8, 8], [56, 56], [56, 8], [8, 56]].map((at) => alphaOf(frame, ...at)), [inside, inside, 0, 0], 2e-3);
  },

  async "NaN voxels are empty, whatever the transfer function, and do not darken their neighbours"({ draw }) {
    const file = cube((r, a) => r >= 8 ? NaN : a >= 8 ? Infinity : 100, { type: "Float32" });
    const foggy = await draw(file, { transfer: fog(0.1) }, front(), FLOATS);
    assertNear([31, 32, 50].map((x) => alphaOf(foggy, x)), [0, 1 - 0.9 ** 8, 1 - 0.9 ** 8], 0.025);
    for (const style of [{ mode: "mip" }, { slice: { coronal: 0.25 } }]) {
      const frame = await draw(file, { ...style, window: [0, 255] });
      assertNear([alphaOf(frame, 31), ...pixel(frame, 32)], [0, 100, 100, 100, 255]);
    }
  },

  async "an offset is cut to a whole byte, and is never within the header"({ draw }) {
    for (const options of [{ offset: 368.75, gap: 16 }, { offset: -1 }, { offset: -1, version: 2 }]) {
      const frame = await draw(cube((r) => 10 * r, options), { slice: "coronal", window: [0, 255] }, front(), {
        size: [16, 16],
      });
      assertNear(pixel(frame, 3), [120, 120, 120, 255], 0, JSON.stringify(options));
    }
  },

  async "a dimension of zero after the first counts as one"({ load, warnings }) {
    using flat = await load(nifti([4, 6], (i) => i, { dim: [3, 4, 6, 0] }));
    assertNear(flat.bounds().size, [0.004, 0.001, 0.006], 1e-8);
    (await load(nifti([2, 2, 2, 3], () => 1, { dim: [5, 2, 2, 2, 0, 3] }), "vectors.nii")).dispose();
    assert.ok(warnings.includes('"vectors.nii": showing the first of its 3 volumes'));
  },

  async "slices run from black at cal_min to white at cal_max, if any values lie between"({ draw }) {
    const grey = async (options, style) => {
      const file = cube((r) => 8 * r, { scaling: [2, 0], ...options });
      return pixel(await draw(file, { slice: "coronal", ...style }, front(), { size: [16, 16] }), 10)[0];
    };
    for (const version of [1, 2]) assertNear(await grey({ version, display: [60, 160] }), 51);
    assertNear(await grey({ display: [60, 160] }, { window: [0, 255] }), 80);
    for (const display of [[0, 0], [160, 60], [0, NaN], [0, Infinity], [3000, 8000]]) {
      assertNear(await grey({ display }), 85, 1, `${display}`);
    }
  },

  async "gzip data may come in several members, or be padded"({ load }) {
    const file = nifti(SIZE, phantom);
    const members = [file.subarray(0, 352), file.subarray(352)].map((part) => gzipSync(part));
    for (const parts of [members, [gzipSync(file), new Uint8Array(512)]]) {
      (await load(Uint8Array.from(parts.flatMap((part) => [...part])), "scan.nii.gz")).dispose();
    }
  },

  async "complex voxels show their magnitude"({ draw }) {
    for (const [type, code] of [["Float32", 32], ["Float64", 1792]]) {
      const file = nifti([2, 16, 16, 16], (part) => [-60, 80][part], {
        type,
        code,
        dim: [3, 16, 16, 16],
        sform: CENTRED,
      });
      assertNear(pixel(await draw(file, { slice: "coronal", window: [0, 255] })), [100, 100, 100, 255]);
    }
  },

  async "an .img file is read with the .hdr beside it"({ renderer, folder, load, draw }) {
    // It begins as gzip data does.
    const value = (r, a, s) => a + s === 0 && r < 2 ? [0x1f, 0x8b][r] : 10 * r + s;
    const style = { slice: "coronal", window: [0, 255] };
    const expected = await draw(cube(value), style);
    const file = cube(value, { magic: "ni1", offset: 0 });
    for (const [name, pack] of [["100%41.img", (bytes) => bytes], ["zipped.img.gz", gzipSync]]) {
      folder.write(name.replace("img", "hdr"), pack(file.subarray(0, 348)));
      const scene = new Scene({ environment: null });
      using model = scene.add(await load(pack(file.subarray(352)), name));
      styleVolume(model, style);
      assertSamePicture(await renderer.render(scene, front()), expected);
    }
    // What lies where NIfTI has an sform means something else in Analyze.
    folder.write("analyze.hdr", file.slice(0, 348).fill(0, 344));
    using analyze = await load(file.subarray(352), "analyze.img");
    assertNear(analyze.bounds().center, [-0.0075, 0.0075, 0.0075], 1e-7);
    await assertFails(load(file.subarray(352), "lone.img"), "NOT_FOUND", /"lone.hdr" was not found/);
  },

  async "an sform that mirrors the qform is followed, with a warning"({ load, warnings }) {
    (await load(cube(() => 1, { qform: [0, 0, 0, 0, 0, 0], pixdim: [-1, 1, 1, 1] }), "torn.nii")).dispose();
    assert.ok(warnings.some((text) => /"torn.nii".*disagree on left and right/.test(text)));
  },

  async "what is left out is said"({ load, warnings }) {
    (await load(nifti([2, 2, 2, 5], () => 1, { sform: Array(12).fill(NaN) }), "series.nii")).dispose();
    assert.deepEqual(warnings.filter((text) => text.includes("series.nii")), [
      '"series.nii": going on without its sform, which is flat or not finite',
      '"series.nii": showing the first of its 5 volumes',
    ]);
  },

  async "a bad file gets a line that names the cause"({ load }) {
    const small = (options) => nifti([4, 4, 4], (i) => i, options);
    const zipped = gzipSync(nifti(SIZE, phantom));
    const cases = [
      [new Uint8Array(600), "INVALID_INPUT", /not a NIfTI file/],
      [small().subarray(0, 200), "INVALID_INPUT", /ends within its header/],
      [small().subarray(0, 400), "INVALID_INPUT", /4x4x4 voxels end at byte 416/],
      [gzipSync(small().subarray(0, 400)), "INVALID_INPUT", /cut short/],
      [zipped.subarray(0, zipped.length - 20), "INVALID_INPUT", /gzip data is damaged/],
      [zipped.with(-6, zipped.at(-6) ^ 1), "INVALID_INPUT", /gzip data is damaged/],
      [small({ magic: "ni1" }), "UNSUPPORTED", /\.hdr and \.img/],
      [small({ code: 128 }), "INVALID_INPUT", /cut short/],
      [small({ code: 1536 }), "UNSUPPORTED", /128-bit floats/],
      [nifti([1, 1, 1, 1, 9, 9], () => 1, { version: 2, intent: 3001 }), "UNSUPPORTED", /a CIFTI matrix/],
      [small({ intent: 1008 }), "UNSUPPORTED", /a surface's points/],
      [nifti([1, 1, 1, 64], () => 1), "UNSUPPORTED", /64 values at one point/],
      [nifti([10242, 1, 1], () => 1), "UNSUPPORTED", /a row of 10242 values/],
      [nifti([27307, 1, 6], () => 1), "UNSUPPORTED", /a row of 163842 values/],
      [small({ code: 3 }), "UNSUPPORTED", /unknown type 3/],
      [small({ dim: [9] }), "INVALID_INPUT", /9 dimensions/],
      [small({ dim: [3, 4, -4, 4] }), "INVALID_INPUT", /4x-4x4/],
      [small({ offset: NaN }), "INVALID_INPUT", /at byte NaN/],
      [small({ pixdim: [1, Infinity, 1, 1] }), "INVALID_INPUT", /voxel's size/],
      [gzipSync(small({ version: 2, dim: [3, 2 ** 40, 2 ** 40, 2 ** 40] })), "INVALID_INPUT", /cut short/],
      [nifti([2, 2, 2], () => NaN, { type: "Float32" }), "INVALID_INPUT", /finite number/],
      [nifti([32767, 2, 1], () => 1), "LIMIT_EXCEEDED", /this device's limit/],
    ];
    for (const [bytes, code, message] of cases) await assertFails(load(bytes), code, message);
  },

  async "a mutated file is drawn or refused"({ draw }) {
    const originals = [1, 2].map((version) =>
      nifti([6, 5, 4], (i, j, k) => i * j - k, { version, type: "Float32", qform: [0, 0, 0, 1, 2, 3], sform: CENTRED })
    );
    const place = fc.oneof(fc.integer({ min: 0, max: 135 }), fc.integer({ min: 250, max: 345 }), fc.nat());
    const edits = fc.array(fc.tuple(place, fc.constantFrom(0, 1, 0x7f, 0x80, 0xff)), { minLength: 1, maxLength: 8 });
    const outcomes = new Set();
    await fc.assert(
      fc.asyncProperty(fc.nat(1), fc.nat(3), edits, async (version, packing, edits) => {
        const bytes = packing === 0 ? gzipSync(originals[version]) : originals[version].slice();
        for (const [at, value] of edits) bytes[at % bytes.length] = value;
        const file = packing === 1 ? gzipSync(bytes) : bytes;
        const outcome = await draw(file, undefined, front(), { size: [8, 8] }).catch((error) => error);
        outcomes.add(outcome.code ?? "drawn");
        if (!(outcome instanceof Error)) return;
        assert.match(outcome.code, /INVALID_INPUT|UNSUPPORTED|LIMIT_EXCEEDED/, outcome.stack);
        // Only zlib's errors are passed on: any other cause is a mistake of the parser's.
        assert.ok(!outcome.cause || /gzip/.test(outcome.message), outcome.message);
      }),
      { seed: 5, numRuns: 150 },
    );
    assert.ok(outcomes.has("drawn") && outcomes.has("INVALID_INPUT"));
  },
});

volumeTests("limits on volumes", {
  async "a volume past a limit is refused by its header"({ load }) {
    const zeros = (size, type) => gzipSync(nifti(size, () => 0, { type }));
    await assertFails(
      load(zeros([64, 64, 64], "Uint8")),
      "LIMIT_EXCEEDED",
      /64x64x64 voxels need 1048576.*textureBytes/,
    );
    await assertFails(load(zeros([64, 64, 32], "Float64")), "LIMIT_EXCEEDED", /64x64x32 voxels.*fileBytes/);
  },
  async "what follows the first volume is not inflated"({ load }) {
    const bomb = new Uint8Array(1 << 25);
    bomb.set(cube(() => 1));
    const zipped = gzipSync(bomb);
    // Inflating all of it would meet this wrong checksum.
    (await load(zipped.with(-6, zipped.at(-6) ^ 1))).dispose();
  },
}, { limits: { fileBytes: 1e6, textureBytes: 1e6 } });

test("the window runs from the background to the brightest tissue", () => {
  const ramp = (low, high) => Array.from({ length: 10_000 }, (_, i) => low + (high - low) * i / 10_000);
  const windowOf = (...parts) => histogramWindow(Float32Array.from(parts.flat())).slice(0, 2);
  assertNear(windowOf(ramp(0, 1000), [1e30, -1e30, NaN]), [5, 995], 1, "wild values");
  assertNear(windowOf(Array(1e5).fill(0), ramp(-100, 100)), [0, 99.5], 0.1, "a masked map");
  assertNear(windowOf(Array(3000).fill(-3024), ramp(-1000, 1000)), [-990, 990], 1, "a padded CT");
  assertNear(windowOf(Array(1e5).fill(0), [3]), [0, 3], 0, "one voxel");
  assertNear(windowOf(ramp(1e6, 1e6 + 8)), [1e6, 1e6 + 8], 0.1, "a narrow range");
  assertNear(windowOf([7, 7]), [0, 7], 0, "one value");
});
