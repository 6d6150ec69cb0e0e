// From an object's triangles to a mesh for each look.
import type { MeshData, Vec3 } from "../../../plugin.ts";
import {
  allocate,
  type Attribute,
  type Budget,
  buildMeshes,
  facetsOf,
  NO_INDEX,
  NumberList,
  recentre,
  smoothNormals,
} from "../mesh_tools/mod.ts";
import { type ColorChange, cutIntoBands } from "./color_changes.ts";
import type { ModelObject } from "./document.ts";
import { type Point, readPaint } from "./paint.ts";
import { type Look, MOST_TEXTURES, type Properties, type Property } from "./properties.ts";
import type { Project, Settings } from "./slicer.ts";

/** Some of an object's triangles, and the filament that prints them unless they are painted. */
export interface Run extends Pick<Settings, "name" | "filament"> {
  first: number;
  last: number;
}

/** The changes of filament on an object's plate. */
export interface Bands {
  changes: ColorChange[];
  /** The row of the object's matrix that gives a point's height above the bed. */
  heightRow: number[];
}

/** Where an object's colours come from. */
export interface Coloring {
  properties: Properties;
  project: Project;
  bands?: Bands;
}

export interface Surfaces {
  origin: Vec3;
  pieces: { run: number; look: Look; mesh: MeshData }[];
}

/** An attribute that grows by corners, which may lack it. */
class Column {
  readonly #size: number;
  readonly #values: NumberList<Float32Array>;
  readonly #indices: NumberList<Uint32Array>;

  constructor(size: number, budget: Budget) {
    this.#size = size;
    this.#values = new NumberList(Float32Array, budget);
    this.#indices = new NumberList(Uint32Array, budget);
  }

  set(corner: number, value: ArrayLike<number>): void {
    this.#indices.pad(corner, NO_INDEX);
    this.#indices.push(this.#values.length / this.#size);
    for (let i = 0; i < this.#size; i++) this.#values.push(value[i]);
  }

  finish(corners: number): Attribute | undefined {
    if (this.#indices.length === 0) return undefined;
    this.#indices.pad(corners, NO_INDEX);
    return { values: this.#values.view(), size: this.#size, indices: this.#indices.view() };
  }
}

/** A vector at each corner, taken from whole triangles or from points within them. */
class Vectors {
  readonly #source: Attribute;
  readonly #budget: Budget;
  readonly #added: NumberList<Float32Array>;
  readonly #indices: NumberList<Uint32Array>;

  constructor(source: Attribute, budget: Budget) {
    this.#source = source;
    this.#budget = budget;
    this.#added = new NumberList(Float32Array, budget);
    this.#indices = new NumberList(Uint32Array, budget);
  }

  push(triangle: number, corner: number, within?: Point): void {
    const { values, indices } = this.#source;
    if (!within) return this.#indices.push(indices[3 * triangle + corner]);
    this.#indices.push((values.length + this.#added.length) / 3);
    for (let axis = 0; axis < 3; axis++) {
      this.#added.push(
        within.reduce((sum, weight, i) => sum + weight * values[3 * indices[3 * triangle + i] + axis], 0),
      );
    }
  }

  finish(): Attribute {
    const { values: given } = this.#source;
    const indices = this.#indices.view();
    if (this.#added.length === 0) return { values: given, size: 3, indices };
    const values = allocate(Float32Array, given.length + this.#added.length, this.#budget);
    values.set(given);
    values.set(this.#added.view(), given.length);
    return { values, size: 3, indices };
  }
}

function filamentProperty(filament: number, { filaments }: Project): Property {
  // Slicers print with the first where there is no such filament.
  const number = filament >= 1 && filament <= filaments.length ? filament : 1;
  const base = filaments[number - 1];
  return { look: { key: `filament ${number}`, name: base && `filament ${number}`, base, layers: [] }, uvs: [] };
}

function changeProperty({ color }: ColorChange): Property {
  return { look: { key: `filament in ${color}`, name: "color change", base: color, layers: [] }, uvs: [] };
}

/** Normals are found before triangles are cut along their painting, so that paint does not change the shading. */
export function buildObject(
  object: ModelObject,
  runs: Run[],
  { properties, project, bands }: Coloring,
  budget: Budget,
): Surfaces {
  const { coordinates, corners, properties: listed, paint } = object.triangles!;
  const { positions: values, origin } = recentre(coordinates.view(), budget);
  const whole = { values, size: 3, indices: corners.view() };
  const positions = new Vectors(whole, budget);
  const normals = new Vectors(smoothNormals(facetsOf(whole, budget), undefined, undefined, budget), budget);
  const colors = new Column(4, budget);
  const uvs = Array.from({ length: MOST_TEXTURES }, () => new Column(2, budget));
  const parts = new NumberList(Uint32Array, budget);
  const kinds: { run: number; look: Look }[] = [];
  const filaments: Property[] = [];
  const given = listed.view();
  const filament = (number: number): Property => filaments[number] ??= filamentProperty(number, project);
  const ofObject = object.group === NO_INDEX ? undefined : properties.get(object.group, object.index);
  const changed = new Map(bands?.changes.map((change) => [change, changeProperty(change)]));
  const heightsOf = (triangle: number, [x, y, z, offset]: number[]): number[] =>
    [0, 1, 2].map((corner) => {
      const at = 3 * whole.indices[3 * triangle + corner];
      return x * (values[at] + origin[0]) + y * (values[at + 1] + origin[1]) + z * (values[at + 2] + origin[2]) +
        offset;
    });

  runs.forEach(({ first, last, filament: own }, run) => {
    const partsByKey = new Map<string, number>();
    const add = (triangle: number, at: (corner: number) => Property, within?: Point[]): void => {
      const { look } = at(0);
      const start = 3 * parts.length;
      parts.push(partsByKey.getOrInsertComputed(look.key, () => kinds.push({ run, look }) - 1));
      for (let corner = 0; corner < 3; corner++) {
        positions.push(triangle, corner, within?.[corner]);
        normals.push(triangle, corner, within?.[corner]);
        const property = at(corner);
        if (property.color) colors.set(start + corner, property.color);
        property.uvs.forEach((uv, set) => uvs[set].set(start + corner, uv));
      }
    };
    const usual = ofObject ?? filament(own);
    const changes = bands?.changes.filter(({ replaces }) => !replaces || replaces === (own || 1)) ?? [];
    for (let triangle = first; triangle <= last; triangle++) {
      const code = project.filaments.some(Boolean) && paint.get(triangle);
      const hasOwn = (given[4 * triangle] ?? NO_INDEX) !== NO_INDEX && given[4 * triangle + 1] !== NO_INDEX;
      if (code) {
        readPaint(code, (painted, within) => add(triangle, () => painted ? filament(painted) : usual, within));
      } else if (hasOwn) {
        add(triangle, (corner) => properties.get(given[4 * triangle], given[4 * triangle + 1 + corner]) ?? usual);
      } else if (bands && changes.length > 0) {
        cutIntoBands(heightsOf(triangle, bands.heightRow), changes, (change, within) => {
          add(triangle, () => change ? changed.get(change)! : usual, within);
        });
      } else add(triangle, () => usual);
    }
  });

  const count = 3 * parts.length;
  const [uvs0, uvs1, uvs2, uvs3] = uvs.map((column) => column.finish(count));
  const all = {
    positions: positions.finish(),
    normals: normals.finish(),
    colors: colors.finish(count),
    uvs: uvs0,
    uvs1,
    uvs2,
    uvs3,
  };
  return {
    origin,
    pieces: buildMeshes(all, "triangles", parts.view(), budget).map(({ part, mesh }) => ({ ...kinds[part], mesh })),
  };
}
