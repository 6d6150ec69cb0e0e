// Writes 3DS files.
import { Buffer } from "node:buffer";

const bytesOf = (Type, values) => Buffer.from(Type.from(values).buffer);
export const shorts = (...values) => bytesOf(Uint16Array, values);
export const longs = (...values) => bytesOf(Uint32Array, values);
export const floats = (...values) => bytesOf(Float32Array, values);
export const text = (words) => Buffer.from(`${words}\0`, "latin1");

export function chunk(id, ...parts) {
  const body = Buffer.concat(parts.flat().filter(Boolean));
  return Buffer.concat([shorts(id), longs(6 + body.length), body]);
}

export const color = (id, ...bytes) => chunk(id, chunk(0x11, Buffer.from(bytes)));
export const percent = (id, value) => chunk(id, chunk(0x30, shorts(value)));
export const map = (id, file, ...more) => chunk(id, chunk(0xa300, text(file)), ...more);
export const material = (name, ...parts) => chunk(0xafff, chunk(0xa000, text(name)), ...parts);

/** By default one triangle in the plane of X and Y. `materials` lists the faces of each, by its name. */
export function mesh(name, options = {}) {
  const { vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0]], faces = [[0, 1, 2]], materials = {} } = options;
  const { uvs, smoothing, matrix, hidden } = options;
  const groups = Object.entries(materials).map(([name, own]) => chunk(0x4130, text(name), shorts(own.length, ...own)));
  const corners = shorts(faces.length, ...faces.flatMap((face) => [...face, 7]));
  const triangles = chunk(
    0x4100,
    chunk(0x4110, shorts(vertices.length), floats(...vertices.flat())),
    uvs && chunk(0x4140, shorts(uvs.length), floats(...uvs.flat())),
    matrix && chunk(0x4160, floats(...matrix)),
    chunk(0x4120, corners, groups, smoothing && chunk(0x4150, longs(...smoothing))),
  );
  return chunk(0x4000, text(name), hidden && chunk(0x4010), triangles);
}

/** `keys` has the values by frame. */
function track(id, keys) {
  const rows = Object.entries(keys).flatMap(([frame, values]) => [longs(Number(frame)), shorts(0), floats(...values)]);
  return chunk(id, shorts(0), longs(0, 0, Object.keys(keys).length), rows);
}

/** A rotation is an angle and its axis. */
export function node(id, object, options = {}) {
  const { parent = 0xffff, name, pivot = [0, 0, 0] } = options;
  const { position = { 0: [0, 0, 0] }, rotation = { 0: [0, 0, 0, 1] }, scale = { 0: [1, 1, 1] } } = options;
  return chunk(
    0xb002,
    chunk(0xb030, shorts(id)),
    chunk(0xb010, text(object), shorts(0, 0, parent)),
    name && chunk(0xb011, text(name)),
    chunk(0xb013, floats(...pivot)),
    [track(0xb020, position), track(0xb021, rotation), track(0xb022, scale)],
  );
}

export const threeDs = (objects, nodes) =>
  chunk(0x4d4d, chunk(0x0002, longs(3)), chunk(0x3d3d, objects), nodes && chunk(0xb000, nodes));

/** Has a little of everything. Its picture is skin.png. */
export const sample3ds = () =>
  threeDs([
    material("paint", color(0xa020, 255, 0, 0), percent(0xa050, 20), map(0xa200, "SKIN.PNG", chunk(0xa354, floats(2)))),
    mesh("part", { uvs: [[0, 0], [1, 0], [0, 1]], materials: { paint: [0] }, smoothing: [1] }),
    chunk(0x4000, text("view"), chunk(0x4700, floats(0, -5, 0, 0, 0, 0, 0, 48))),
  ], [
    node(0, "part", { position: { 0: [0, 0, 0], 30: [1, 0, 0] }, rotation: { 0: [0, 0, 0, 1], 30: [1, 0, 0, 1] } }),
    node(1, "part", { parent: 0, name: "copy", pivot: [1, 0, 0] }),
  ]);
