// Phong materials, with a picture for each of their values.
import { RADIANS_PER_DEGREE, srgbToLinear, type Wrap } from "../../../plugin.ts";
import { phongValues, saturate, type Surface, type SurfaceMap, WHITE } from "../mesh_tools/kit.ts";
import { CLAY } from "../mesh_tools/mod.ts";
import type { Chunk } from "./chunks.ts";

const MATERIAL = {
  name: 0xa000,
  diffuse: 0xa020,
  specular: 0xa030,
  glossiness: 0xa040,
  specularLevel: 0xa041,
  transparency: 0xa050,
  isSelfLit: 0xa080,
  selfIllumination: 0xa084,
  colorMap: 0xa200,
  specularMap: 0xa204,
  opacityMap: 0xa210,
  bumpMap: 0xa230,
  secondColorMap: 0xa33a,
  selfIlluminationMap: 0xa33d,
};
const MAP = {
  file: 0xa300,
  flags: 0xa351,
  scaleU: 0xa354,
  scaleV: 0xa356,
  offsetU: 0xa358,
  offsetV: 0xa35a,
  angle: 0xa35c,
};
const MAP_FLAGS = { mirror: 0x2, negate: 0x8, noTiling: 0x10 };
/** The last two are the same colour before the author's gamma, which nearly every file leaves at 1. */
const COLOR = { floats: 0x10, bytes: 0x11, uncorrectedBytes: 0x12, uncorrectedFloats: 0x13 };
const PERCENTAGE = { whole: 0x30, float: 0x31 };

/** Linear, from a colour as it was on the screen. */
function colorIn(holder: Chunk | undefined): number[] | undefined {
  for (const chunk of holder?.children ?? []) {
    if (chunk.id === COLOR.floats || chunk.id === COLOR.uncorrectedFloats) {
      return chunk.vector().map((value) => srgbToLinear(saturate(value)));
    }
    if (chunk.id === COLOR.bytes || chunk.id === COLOR.uncorrectedBytes) {
      return [chunk.byte(), chunk.byte(), chunk.byte()].map((value) => srgbToLinear(value / 255));
    }
  }
}

/** From 0 to 1. Writers disagree on whether a float runs to 1 or to 100. */
function shareIn(holder: Chunk | undefined): number | undefined {
  const whole = holder?.child(PERCENTAGE.whole)?.short();
  if (whole !== undefined) return saturate(whole / 100);
  const float = holder?.child(PERCENTAGE.float)?.float();
  return float === undefined ? undefined : saturate(float > 1 ? float / 100 : float);
}

/** A map is tiled and turned about its middle. Its values move the picture, and so move its coordinates back. */
function placementOf(map: Chunk, tiles: number): Pick<SurfaceMap, "scale" | "rotation" | "offset"> {
  const number = (id: number): number => map.child(id)?.float() ?? 0;
  const scale = [number(MAP.scaleU) || 1, number(MAP.scaleV) || 1].map((value) => tiles * value);
  const rotation = -number(MAP.angle);
  const u = scale[0] * (0.5 + number(MAP.offsetU));
  const v = scale[1] * (0.5 - number(MAP.offsetV));
  const sine = Math.sin(rotation * RADIANS_PER_DEGREE);
  const cosine = Math.cos(rotation * RADIANS_PER_DEGREE);
  return { scale, rotation, offset: [tiles / 2 - cosine * u + sine * v, tiles / 2 - sine * u - cosine * v] };
}

function readMap(map: Chunk | undefined): SurfaceMap | undefined {
  const path = map?.child(MAP.file)?.text().trim();
  if (!map || !path) return undefined;
  const flags = map.child(MAP.flags)?.short() ?? 0;
  let wrap: Wrap | undefined;
  if (flags & MAP_FLAGS.mirror) wrap = "mirror";
  else if (flags & MAP_FLAGS.noTiling) wrap = "clamp";
  const inverted = (flags & MAP_FLAGS.negate) > 0;
  // A picture and its mirror image together fill one tile.
  const placement = placementOf(map, wrap === "mirror" ? 2 : 1);
  return { file: { paths: [path] }, inverted, wrapU: wrap, wrapV: wrap, ...placement };
}

export function readMaterial(material: Chunk): Surface {
  const share = (id: number): number | undefined => shareIn(material.child(id));
  const map = (id: number): SurfaceMap | undefined => readMap(material.child(id));
  const maps = {
    color: map(MATERIAL.colorMap) ?? map(MATERIAL.secondColorMap),
    opacity: map(MATERIAL.opacityMap),
    specular: map(MATERIAL.specularMap),
    relief: map(MATERIAL.bumpMap),
    emission: map(MATERIAL.selfIlluminationMap),
  };
  const color = colorIn(material.child(MATERIAL.diffuse)) ?? CLAY;
  const level = share(MATERIAL.specularLevel) ?? 1;
  const specular = colorIn(material.child(MATERIAL.specular))?.map((value) => level * value);
  const exponent = 2 ** (10 * (share(MATERIAL.glossiness) ?? 0.25));
  // Self-illumination shows the surface's own colour, whatever the light.
  const selfLit = material.child(MATERIAL.isSelfLit);
  const glow = share(MATERIAL.selfIllumination) ?? (selfLit ? 1 : 0);
  // That chunk is a bare flag, but assimp keeps a colour in it.
  const emission = colorIn(selfLit) ?? (maps.color ? WHITE : color).map((value) => glow * value);
  return {
    name: material.child(MATERIAL.name)?.text() ?? "",
    color,
    opacity: 1 - (share(MATERIAL.transparency) ?? 0),
    emitsColorMap: true,
    values: { ...phongValues(specular, exponent), _EmissionColor: emission },
    maps,
  };
}
