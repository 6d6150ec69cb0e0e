// The meshes and materials of prims that have a shape. Prims that are alike share them.
import { type AssetPart, checkLimit, type MeshData, quote } from "../../../../plugin.ts";
import { buildCloud, sequence } from "../../mesh_tools/mod.ts";
import type { Context } from "../context.ts";
import { Ids } from "../ids.ts";
import { boundMaterial } from "../shading/bindings.ts";
import { Materials, primvarsRead } from "../shading/materials.ts";
import type { Surface } from "../shading/surface.ts";
import type { Prim } from "../stage/prim.ts";
import { Subdivisions } from "../subdivision/rules.ts";
import { type Geometry, subdivide } from "../subdivision/subdivide.ts";
import { addTargets, blendShapesOf, type Morph, samplesOf } from "./morphs.ts";
import { buildPatches, type Dressing, type Patch, polygonsOf } from "./polygons.ts";
import { atCorners, constantOf, findPrimvar, floatsOf, type Lineage, type Primvar } from "./primvars.ts";
import { gatherInfluences, influencesOf } from "./skeletons.ts";
import { isSolid, solidOf, type SolidPolygons } from "./solids.ts";
import type { Timeline } from "./timeline.ts";

export interface Shape {
  parts: AssetPart[];
  morphs: Morph[];
  /** How many joints its skin needs; 0 if it has none. */
  joints: number;
}

const MORPH_BYTES = 200;
const MOST_UV_SETS = 4;
const USUAL_UVS = ["st", "st0", "UVMap", "uv"];

/** For a texture whose coordinates have no name, or one that the mesh lacks. */
function usualUvs(lineage: Lineage): Primvar | undefined {
  const { prim } = lineage;
  const typed = prim.propertyNames("primvars:").filter((name) => prim.attribute(name)?.type.startsWith("texCoord"));
  const names = [...USUAL_UVS, ...typed.map((name) => name.slice("primvars:".length))];
  return names.values().map((name) => findPrimvar(lineage, name)).find(Boolean);
}

function build(geometry: Geometry, prim: Prim, context: Context): { patches: Patch[]; joints: number } {
  const { polygons, dressing, influences, morphs } = geometry;
  const patches = buildPatches(polygons, dressing, prim, context);
  if (morphs.length > 0) addTargets(patches, morphs, Math.floor(polygons.points.length / 3), context);
  if (!influences) return { patches, joints: 0 };
  for (const { mesh, points } of patches) Object.assign(mesh, gatherInfluences(points!, influences, prim, context));
  const last = patches.reduce((most, { mesh }) => mesh.joints!.reduce((a, b) => Math.max(a, b), most), -1);
  return { patches, joints: last + 1 };
}

export class Shapes {
  readonly meshes: MeshData[] = [];
  readonly materials: Materials;
  readonly #context: Context;
  readonly #subdivisions: Subdivisions;
  readonly #patches = new Map<string, { patches: Patch[]; joints: number }>();
  readonly #indices = new Map<MeshData, number>();
  readonly #uncolored = new Map<MeshData, MeshData>();
  readonly #solids = new Map<string, SolidPolygons>();
  readonly #morphs = new Map<Prim, Morph[]>();
  readonly #seeThrough = new Map<Primvar["values"], boolean>();
  readonly #ids = new Ids();
  #partCount = 0;

  constructor(readonly timeline: Timeline) {
    this.#context = timeline.context;
    this.#subdivisions = new Subdivisions(timeline.context);
    this.materials = new Materials(timeline.context);
  }

  read(lineage: Lineage): Shape {
    const { prim } = lineage;
    const context = this.#context;
    const subsets = [...prim.children.values()].filter((child) =>
      child.type === "GeomSubset" && (child.text("elementType") ?? "face") === "face" && child.numbers("indices") &&
      child.propertyNames("material:binding").length > 0
    );
    const surfaces = [
      lineage,
      ...subsets.map((child) => ({ prim: child, path: `${lineage.path}/${child.name}`, parent: lineage })),
    ]
      .map((part) => this.materials.surfaceOf(boundMaterial(part, context)));
    const reads = surfaces.map(primvarsRead);
    const [colors, opacities] = (["color", "opacity"] as const).map((role) =>
      reads.values().map((read) => read[role] && findPrimvar(lineage, read[role])).find(Boolean) || undefined
    );
    const { uvs, slots } = this.#uvsOf(lineage, reads.flatMap(({ uvs }) => uvs));
    for (const primvar of [colors, opacities, ...uvs]) {
      if (primvar && prim.attribute(primvar.name)?.isAnimated) {
        context.warn(`the animation of ${quote(primvar.name)} is ignored`);
      }
    }
    const color = constantOf(colors);
    const opacity = constantOf(opacities)?.[0];
    const dressing = {
      subsets: subsets.map((subset) => subset.numbers("indices")!),
      uvs,
      colors: color ? undefined : colors,
      opacities: opacity === undefined && opacities && this.#isSeeThrough(opacities) ? opacities : undefined,
    };
    const { patches, joints, morphs } = prim.type === "Points"
      ? { patches: this.#cloud(prim, colors), joints: 0, morphs: [] }
      : this.#surfaces(lineage, dressing);

    checkLimit(context.limits, "parts", this.#partCount += patches.length);
    const doubleSided = Boolean(prim.number("doubleSided") ?? prim.type === "Plane");
    const parts = patches.map((patch) => {
      const surface: Surface | undefined = surfaces[patch.part];
      const read = reads[patch.part];
      const keepsColors = !patch.mesh.colors || read.color || read.opacity && dressing.opacities;
      const mesh = keepsColors
        ? patch.mesh
        : this.#uncolored.getOrInsertComputed(patch.mesh, (mesh) => ({ ...mesh, colors: undefined }));
      const varies = { color: Boolean(dressing.colors && mesh.colors), opacity: Boolean(dressing.opacities) };
      return {
        mesh: this.#indices.getOrInsertComputed(mesh, () => this.meshes.push(mesh) - 1),
        material: this.materials.indexOf(surface, { ...patch, mesh }, { slots, doubleSided, color, opacity, varies }),
      };
    });
    return { parts, morphs, joints };
  }

  #isSeeThrough({ values }: Primvar): boolean {
    return this.#seeThrough.getOrInsertComputed(values, () => values.some((value: number) => value < 1));
  }

  /** The sets of coordinates that some textures read, and the place among them of each name. */
  #uvsOf(lineage: Lineage, names: string[]): { uvs: (Primvar | undefined)[]; slots: [string, number][] } {
    const needsOwn = names.length > 0 && isSolid(lineage.prim);
    const usual = usualUvs(lineage) ?? (needsOwn ? solidOf(lineage.prim, this.#solids).uvs : undefined);
    const uvs: (Primvar | undefined)[] = [];
    const slots = [...new Set(names)].map((name): [string, number] => {
      const primvar = findPrimvar(lineage, name) ?? usual;
      const known = uvs.findIndex((other) => other?.name === primvar?.name);
      if (known >= 0 || uvs.length < MOST_UV_SETS) return [name, known >= 0 ? known : uvs.push(primvar) - 1];
      this.#context.warn(`${quote(lineage.prim.path)} has more than four sets of texture coordinates`);
      return [name, 0];
    });
    return { uvs: uvs.length > 0 ? uvs : [usual], slots };
  }

  #surfaces(lineage: Lineage, given: Omit<Dressing, "deforms">): { patches: Patch[]; joints: number; morphs: Morph[] } {
    const { prim } = lineage;
    const context = this.#context;
    const polygons = isSolid(prim) ? solidOf(prim, this.#solids) : polygonsOf(prim);
    if (!polygons) return { patches: [], joints: 0, morphs: [] };
    const influences = influencesOf(lineage);
    const morphs = this.#morphs.getOrInsertComputed(
      prim,
      () => [blendShapesOf, samplesOf].flatMap((read) => read(prim, this.timeline)),
    );
    context.spend(MORPH_BYTES * morphs.length);
    const dressing = { ...given, deforms: influences !== undefined || morphs.length > 0 };
    const shapes = morphs.map(({ identity, indices, normals }) => [identity, indices, normals]);
    const rules = this.#subdivisions.of(prim);
    const key = this.#ids.keyOf([polygons, dressing, influences, shapes, rules]);
    const built = this.#patches.getOrInsertComputed(key, () => {
      const geometry = { polygons, dressing, influences, morphs };
      return build(rules ? subdivide(geometry, rules, prim, context) : geometry, prim, context);
    });
    return { ...built, morphs };
  }

  #cloud(prim: Prim, colors: Primvar | undefined): Patch[] {
    const points = prim.numbers("points");
    const context = this.#context;
    if (!points || points.length < 3) return [];
    return this.#patches.getOrInsertComputed(this.#ids.keyOf([points, colors]), () => {
      const positions = floatsOf({ values: points, size: 3 }, 3, context);
      const count = positions.length / 3;
      const each = sequence(count, context);
      const counts = { uniform: count, vertex: count, faceVarying: count };
      const given = atCorners(colors, 3, { uniform: each, vertex: each, faceVarying: each, counts }, prim, context);
      const values = given && positions.map((_, i) => given.values[3 * given.indices[i / 3 | 0] + i % 3] ?? 1);
      return { patches: [buildCloud({ positions, colors: values }, context)], joints: 0 };
    }).patches;
  }
}
