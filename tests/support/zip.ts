import { Buffer } from "node:buffer";
import { crc32, deflateRawSync } from "node:zlib";

/** Little-endian numbers, each given with its width in bytes. */
const numbers = (...fields) =>
  Buffer.from(fields.flatMap(([value, width]) => Array.from({ length: width }, (_, i) => value / 256 ** i & 255)));

/**
 * A zip of `{ name: contents }`, or of a list of `[name, contents, fields]`, where a name may be bytes and `fields`
 * overrides what the directory says.
 */
export function zip(files, { zip64 = false } = {}) {
  const bodies = [];
  const records = [];
  let offset = 0;
  for (const [path, contents, fields = {}] of Array.isArray(files) ? files : Object.entries(files)) {
    const name = Buffer.from(path);
    const data = Buffer.from(contents);
    const { method = 8, flags = 0, size = data.length, checksum = crc32(data), mode = 0o100644 } = fields;
    const packed = method === 8 ? deflateRawSync(data) : data;
    const wide = zip64 ? numbers([1, 2], [24, 2], [size, 8], [packed.length, 8], [offset, 8]) : Buffer.of();
    const extra = Buffer.concat([wide, fields.extra ?? Buffer.of()]);
    const narrow = (value) => [zip64 ? 0xffffffff : value, 4];
    const common = [[20, 2], [flags, 2], [method, 2], [0, 4], [checksum, 4], narrow(packed.length), narrow(size)];
    const lengths = [[name.length, 2], [extra.length, 2]];
    const body = Buffer.concat([numbers([0x04034b50, 4], ...common, ...lengths), name, extra, packed]);
    records.push(numbers([0x02014b50, 4], [0x314, 2], ...common, ...lengths, [0, 8], [mode, 2], narrow(offset)));
    records.push(name, extra);
    bodies.push(body);
    offset += body.length;
  }
  const directory = Buffer.concat(records);
  const count = bodies.length;
  const end64 = [[0x06064b50, 4], [44, 8], [0, 12], [count, 8], [count, 8], [directory.length, 8], [offset, 8]];
  const locator = [[0x07064b50, 4], [0, 4], [offset + directory.length, 8], [1, 4]];
  const end = [[0x06054b50, 4], [0, 4], [count, 2], [count, 2], [directory.length, 4], [offset, 4], [0, 2]];
  return new Uint8Array(Buffer.concat([...bodies, directory, numbers(...zip64 ? [...end64, ...locator] : [], ...end)]));
}
