import { Buffer } from "node:buffer";
import { crc32, deflateRawSync } from "node:zlib";
import { isZip, readZip } from "../../plugins/formats/mesh_tools/zip.ts";
import { DEFAULT_LIMITS } from "../../src/data/limits.ts";
import { assert, test } from "../support/mod.ts";
import { zip } from "../support/zip.ts";

const open = (bytes, limits) => readZip(bytes, { ...DEFAULT_LIMITS, ...limits });
const texts = (bytes) =>
  Object.fromEntries([...open(bytes)].map(([name, entry]) => [name, new TextDecoder().decode(entry.read())]));

test("a zip gives the same files however it was written", () => {
  const files = { "a.txt": "first ".repeat(9000), "deep/é.txt": "second", "empty": "" };
  const untidy = [
    ["./a.txt", files["a.txt"], { method: 0 }],
    ["deep/", ""],
    ["\\deep\\é.txt", "second"],
    ["empty", ""],
    ["__MACOSX/._a.txt", "fork"],
    ["deep/.DS_Store", "view"],
    ["link", "a.txt", { mode: 0o120777 }],
  ];
  const prefixed = Buffer.concat([Buffer.from("a stub"), zip(files), Buffer.from("a comment")]);
  for (const bytes of [zip(files), zip(files, { zip64: true }), zip(untidy), prefixed]) {
    assert.deepEqual(texts(bytes), files);
  }
  assert.deepEqual([isZip(zip(files)), isZip(Buffer.from("PKG list"))], [true, false]);
});

test("names that are not UTF-8 are read in each likely code page", () => {
  const german = Buffer.of(0x54, 0x81, 0x72);
  const japanese = Buffer.of(0x95, 0x5c, 0x96, 0xca);
  const [door, surface] = open(zip([[german, ""], [japanese, ""]])).values();
  assert.equal(door.name, "Tür");
  // Its second byte is a backslash in other code pages.
  assert.ok(surface.otherNames().includes("表面"));
  const extra = Buffer.concat([Buffer.of(0x75, 0x70, 11, 0, 1, 0, 0, 0, 0), Buffer.from("表面")]);
  extra.writeUint32LE(crc32(japanese), 5);
  assert.deepEqual([...open(zip([[japanese, "", { extra }]])).keys()], ["表面"]);
});

test("a zip that is damaged, locked or leads outside is refused by name", () => {
  const whole = zip({ a: "text" });
  for (
    const [bytes, code, message] of [
      [Buffer.from("plain text, and long enough to search"), "INVALID_INPUT", /not a zip/],
      [whole.subarray(0, -10), "INVALID_INPUT", /cut short/],
      [zip([["a", "text", { checksum: 1 }]]), "INVALID_INPUT", /"a" is damaged/],
      [zip([["a", Buffer.alloc(1 << 20), { size: 10 }]]), "INVALID_INPUT", /"a" is damaged/],
      [zip([["a", "text", { flags: 1 }]]), "UNSUPPORTED", /password/],
      [zip([["a", "text", { method: 14 }]]), "UNSUPPORTED", /LZMA/],
      [zip({ ["a/".repeat(1000) + "b"]: "text" }), "LIMIT_EXCEEDED", /folders deep/],
      [zip({ "deep/../../a": "text" }), "OUTSIDE_ROOT", /"..\/a"/],
    ]
  ) assert.throws(() => texts(bytes), { code, message });
});

test("only what is read counts towards the limit, once, and a small archive gets less", () => {
  const entries = open(zip({ a: "x".repeat(600), b: "y".repeat(600) }), { fileBytes: 1000 });
  for (let i = 0; i < 2; i++) assert.equal(entries.get("a").read().length, 600);
  assert.throws(entries.get("b").read, { code: "LIMIT_EXCEEDED" });
  const zeros = zip({ a: Buffer.alloc(1 << 20) });
  assert.throws(open(zeros, { fileBytes: 1 << 22 }).get("a").read, { code: "LIMIT_EXCEEDED", message: /so small/ });
  assert.equal(open(zeros, { fileBytes: 1 << 23 }).get("a").read().length, 1 << 20);
});

test("Deflate64 is read, with its long matches and far distances", () => {
  const read = (packed, contents) => {
    const fields = { method: 9, size: contents.length, checksum: crc32(contents) };
    return Buffer.from(open(zip([["a", packed, fields]])).get("a").read());
  };
  // Without a match of 258 bytes, Deflate is also Deflate64.
  const text = Buffer.from(Array.from({ length: 9000 }, (_, i) => i * i % 10007).join(" "));
  assert.deepEqual(read(deflateRawSync(text), text), text);
  assert.throws(() => read(deflateRawSync(text).subarray(0, 999), text), /damaged/);

  // A stored block, and then a fixed one with a match of 1000 bytes from 40,000 back: codes 285 and 30.
  const start = text.subarray(0, 40_000);
  const lowestFirst = (value, count) => [...value.toString(2).padStart(count, "0")].reverse().join("");
  const bits = ["110", "11000101", lowestFirst(997, 16), "11110", lowestFirst(40_000 - 32_769, 14), "0000000"].join("");
  const fixed = bits.match(/.{1,8}/g).map((byte) => parseInt([...byte].reverse().join(""), 2));
  const packed = Buffer.concat([Buffer.of(0, 0x40, 0x9c, 0xbf, 0x63), start, Buffer.from(fixed)]);
  const whole = Buffer.concat([start, start.subarray(0, 1000)]);
  assert.deepEqual(read(packed, whole), whole);
});
