// The PLY that training writes, and SuperSplat's compressed one.
import { type AssetData, invalid, type LoadContext, quote } from "../../../../plugin.ts";
import { type PlyElement, readPlyHeader } from "../../mesh_tools/kit.ts";
import { allocate, Scanner } from "../../mesh_tools/mod.ts";
import { Cloud, HARMONIC_0, harmonicsIn, sigmoid, Splat } from "./cloud.ts";
import { type Rows, rowsOf } from "./ply_rows.ts";
import { headerOf } from "./recognise.ts";

const CHUNK = 256;
const XYZ = ["x", "y", "z"];
const RGB = ["r", "g", "b"];
/** What the comments of Brush and Postshot say, and those of a glTF's splats. */
const COMMENTS = [
  ["ANTIALIASED", /^comment\s+(SplatRenderMode:\s*mip|antialiased\s+1)\b/im],
  ["LINEAR_COLORS", /^comment colorSpace lin_rec709_display\b/m],
  ["BY_DISTANCE", /^comment sortingMethod cameraDistance\b/m],
] as const;

const numbered = (prefix: string, length: number): string[] => Array.from({ length }, (_, i) => `${prefix}_${i}`);
const placeOf = ({ properties }: PlyElement, name: string): number =>
  properties.findIndex((each) => each.name === name);

function placesOf(element: PlyElement, names: string[]): number[] {
  const missing = names.find((name) => placeOf(element, name) < 0);
  if (missing) invalid(`its ${quote(element.name)} rows have no ${quote(missing)}`);
  return names.map((name) => placeOf(element, name));
}

/** The degree of an element's harmonics, and the place of each one's red, green and blue. It has all the reds first. */
function harmonicsOf(element: PlyElement | undefined): { degree: number; places: number[] } {
  const count = (element?.properties.filter(({ name }) => /^f_rest_\d+$/.test(name)).length ?? 0) / 3;
  const degree = Math.sqrt(count + 1) - 1;
  if (!Number.isInteger(degree)) invalid(`its ${3 * count} "f_rest" properties make no whole degree of harmonics`);
  const names = Array.from(
    { length: 3 * harmonicsIn(degree) },
    (_, i) => `f_rest_${i % 3 * count + Math.floor(i / 3)}`,
  );
  return { degree, places: element ? placesOf(element, names) : [] };
}

function readPlain(rows: Rows, vertex: PlyElement, context: LoadContext): Cloud {
  const [position, rotation, [opacity]] = [XYZ, numbered("rot", 4), ["opacity"]].map((names) =>
    placesOf(vertex, names)
  );
  // Flat splats have only two.
  const scale = placesOf(vertex, numbered("scale", placeOf(vertex, "scale_2") < 0 ? 2 : 3));
  const inBytes = placeOf(vertex, "f_dc_0") < 0 && placeOf(vertex, "red") >= 0;
  const color = placesOf(vertex, inBytes ? ["red", "green", "blue"] : numbered("f_dc", 3));
  const [black, unit] = inBytes ? [0, 1 / (vertex.properties[color[0]].type.largest ?? 1)] : [0.5, HARMONIC_0];
  const { degree, places } = harmonicsOf(vertex);
  const next = rows(vertex);
  const cloud = new Cloud(vertex.count, degree, context);
  const splat = new Splat();
  const weights = new Float64Array(places.length);
  for (let index = 0; index < vertex.count; index++) {
    const row = next();
    for (let i = 0; i < 3; i++) {
      splat.position[i] = row[position[i]];
      splat.color[i] = black + unit * row[color[i]];
    }
    for (let i = 0; i < scale.length; i++) splat.scale[i] = Math.exp(row[scale[i]]);
    for (let i = 0; i < 4; i++) splat.rotation[i] = row[rotation[i]];
    splat.opacity = sigmoid(row[opacity]);
    for (let i = 0; i < places.length; i++) weights[i] = row[places[i]];
    cloud.set(index, splat);
    cloud.setHarmonics(index, weights);
  }
  return cloud;
}

/** For each chunk, the least and the greatest of three positions, three logarithms of scales and three colours. */
function readRanges(rows: Rows, chunk: PlyElement, context: LoadContext): Float32Array {
  const names = [...XYZ, ...XYZ.map((axis) => `scale_${axis}`), ...placeOf(chunk, "min_r") < 0 ? [] : RGB];
  const places = placesOf(chunk, names.flatMap((name) => [`min_${name}`, `max_${name}`]));
  const next = rows(chunk);
  const ranges = allocate(Float32Array, 18 * chunk.count, context);
  for (let at = 0; at < ranges.length; at += 18) {
    const row = next();
    for (let i = 0; i < 18; i++) ranges[at + i] = i < places.length ? row[places[i]] : i % 2;
  }
  return ranges;
}

/** One of three numbers of 11, 10 and 11 bits, from 0 to 1. */
const third = (bits: number, i: number): number =>
  i === 1 ? (bits >>> 11 & 1023) / 1023 : (i === 0 ? bits >>> 21 : bits & 2047) / 2047;
const turn = (bits: number): number => ((bits & 1023) / 1023 - 0.5) * Math.SQRT2;

function readCompressed(rows: Rows, vertex: PlyElement, elements: PlyElement[], context: LoadContext): Cloud {
  const [chunk, sh] = ["chunk", "sh"].map((wanted) => elements.find(({ name }) => name === wanted));
  if (!chunk || chunk.count * CHUNK < vertex.count) invalid(`it has too few chunks for its ${vertex.count} splats`);
  if (sh && sh.count !== vertex.count) invalid(`it has ${vertex.count} splats, but harmonics for ${sh.count}`);
  const ranges = readRanges(rows, chunk, context);
  const { degree, places } = harmonicsOf(sh);
  const within = (at: number, part: number): number => ranges[at] + part * (ranges[at + 1] - ranges[at]);
  const [position, rotation, scale, color] = placesOf(
    vertex,
    ["position", "rotation", "scale", "color"].map((name) => `packed_${name}`),
  );
  const next = rows(vertex);
  const cloud = new Cloud(vertex.count, degree, context);
  const splat = new Splat();
  for (let index = 0; index < vertex.count; index++) {
    const row = next();
    const at = 18 * Math.floor(index / CHUNK);
    const bits = row[rotation];
    for (let i = 0; i < 3; i++) {
      splat.position[i] = within(at + 2 * i, third(row[position], i));
      splat.scale[i] = Math.exp(within(at + 6 + 2 * i, third(row[scale], i)));
      splat.color[i] = within(at + 12 + 2 * i, (row[color] >>> 24 - 8 * i & 255) / 255);
    }
    splat.opacity = (row[color] & 255) / 255;
    splat.setRotation(bits >>> 30, turn(bits >>> 20), turn(bits >>> 10), turn(bits));
    cloud.set(index, splat);
  }
  const nextWeights = sh && rows(sh);
  const weights = new Float64Array(places.length);
  for (let index = 0; nextWeights && index < vertex.count; index++) {
    const row = nextWeights();
    for (let i = 0; i < places.length; i++) weights[i] = (row[places[i]] + 0.5) / 32 - 4;
    cloud.setHarmonics(index, weights);
  }
  return cloud;
}

export function parsePly(bytes: Uint8Array, context: LoadContext): AssetData {
  const text = new Scanner(bytes);
  const header = readPlyHeader(text, context.limits);
  const rows = rowsOf(bytes, text, header);
  const vertex = header.elements.find(({ name }) => name === "vertex") ?? invalid("it has no vertices");
  const cloud = placeOf(vertex, "packed_position") < 0
    ? readPlain(rows, vertex, context)
    : readCompressed(rows, vertex, header.elements, context);
  for (const [manner, comment] of COMMENTS) if (comment.test(headerOf(bytes))) cloud.manners.add(manner);
  return cloud.toAsset("-y");
}
