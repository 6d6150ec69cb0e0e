// What a property group and an index into it come to: colours, texture coordinates and a finish.
import { invalid, type Rgba } from "../../../plugin.ts";
import { DRAFT_GROUP, type ModelDocument, type Resource } from "./document.ts";
import type { Attributes } from "./package.ts";
import { colorOf, indexOf, numberOf, wordsOf } from "./values.ts";

/** A layer is a texture, or else the colours of the corners. */
export interface Layer {
  texture?: Resource;
  multiplies: boolean;
}

/** What a whole triangle shares, and so what makes a material. */
export interface Look {
  /** The same for looks that are alike. */
  key: string;
  name?: string;
  /** A base material's colour, which lies under the layers. */
  base?: Rgba;
  layers: Layer[];
  /** Display properties. */
  finish?: { kind: string; attributes: Attributes };
}

/** A look, with what one corner adds to it. */
export interface Property {
  look: Look;
  color?: ArrayLike<number>;
  /** For each layer that is a texture. */
  uvs: ArrayLike<number>[];
}

/** A mesh has this many sets of texture coordinates. */
export const MOST_TEXTURES = 4;
const KINDS = ["basematerials", "compositematerials", "colorgroup", "texture2dgroup", "multiproperties"];

/** Looks up the properties of one model part. */
export class Properties {
  readonly #document: ModelDocument;
  /** Those of base materials and composites. */
  readonly #known = new Map<Attributes, Property>();

  constructor(document: ModelDocument) {
    this.#document = document;
  }

  /** Undefined for one that the file lacks, or whose kind is not known, which slicers also pass over. */
  get(id: number, index: number): Property | undefined {
    if (id === DRAFT_GROUP) return this.#draft(index);
    const group = this.#document.resources.get(id);
    if (!group || !KINDS.includes(group.kind)) return this.#omit();
    const { kind, attributes, entries, numbers, width } = group;
    const count = width ? numbers.length / width : entries.length;
    if (index >= count) return this.#omit();
    const values = numbers.view().subarray(width * index, width * (index + 1));
    const lookOf = (key: string, look: Partial<Look>): Look => {
      const { finish, key: finishKey } = this.#finishOf(group, index);
      return { key: `${key}/${finishKey}`, layers: [], finish, ...look };
    };
    if (kind === "multiproperties") return this.#layered(group, values);
    if (kind === "colorgroup") {
      return { look: lookOf("colors", { layers: [{ multiplies: false }] }), color: values, uvs: [] };
    }
    if (kind === "texture2dgroup") {
      const textureId = indexOf(attributes.texid, "texid");
      const texture = this.#document.resources.get(textureId);
      if (texture?.kind !== "texture2d") invalid(`texture group ${id} names texture ${textureId}, which is missing`);
      return { look: lookOf(`texture ${textureId}`, { layers: [{ texture, multiplies: false }] }), uvs: [values] };
    }
    return this.#known.getOrInsertComputed(entries[index], (entry) => {
      const { name, displaycolor } = entry;
      const base = kind === "compositematerials"
        ? this.#mixture(group, entry)
        : displaycolor
        ? colorOf(displaycolor)
        : undefined;
      return { look: lookOf(`${id}.${index}`, { name, base }), uvs: [] };
    });
  }

  /** A material of the 2013 draft names a colour, which is a value or a place in a texture: `tex(id, u, v)`. */
  #draft(id: number): Property | undefined {
    const { resources } = this.#document;
    const named = resources.get(id);
    const color = named?.kind === "material" ? resources.get(Number(named.attributes.colorid)) : named;
    if (color?.kind !== "color") return named?.kind === "material" ? undefined : this.#omit();
    const { value = "" } = color.attributes;
    const place = /^tex\((.*)\)$/.exec(value)?.[1].split(",", 3);
    if (!place) return { look: { key: "colors/", layers: [{ multiplies: false }] }, color: colorOf(value), uvs: [] };
    const texture = resources.get(Number(place[0]));
    if (texture?.kind !== "texture") return this.#omit();
    const uv = [numberOf(place[1], "u"), numberOf(place[2], "v")];
    return { look: { key: `texture ${place[0]}/`, layers: [{ texture, multiplies: false }] }, uvs: [uv] };
  }

  #omit(): undefined {
    this.#document.omitted.add("properties that are missing or of unknown kinds");
  }

  #finishOf({ attributes, entries }: Resource, index: number): Pick<Look, "finish" | "key"> {
    // Early files name them on each entry.
    const id = Number(entries[index]?.displaypropertiesid ?? attributes.displaypropertiesid);
    const display = this.#document.resources.get(id);
    if (!display) return { key: "" };
    if (display.kind.includes("texture")) {
      this.#document.omitted.add("maps of metal and gloss");
      return { key: "" };
    }
    const place = Math.min(index, display.entries.length - 1);
    return { key: `${id}.${place}`, finish: { kind: display.kind, attributes: display.entries[place] ?? {} } };
  }

  #mixture({ attributes }: Resource, { values }: Attributes): Rgba {
    const id = indexOf(attributes.matid, "matid");
    if (this.#document.resources.get(id)?.kind !== "basematerials") {
      invalid(`a composite mixes ${id}, which is no base materials`);
    }
    const [indices, given] = [attributes.matindices, values].map((text) => wordsOf(text?.slice(0, 4096)));
    const shares = indices.map((_, i) => Math.max(0, numberOf(given[i] ?? "0", "a composite's share")));
    const total = shares.reduce((sum, share) => sum + share, 0);
    const colors = indices.map((index) => this.get(id, indexOf(index, "matindices"))?.look.base ?? [1, 1, 1, 1]);
    return [0, 1, 2, 3].map((channel) =>
      colors.reduce((sum, color, i) => sum + color[channel] * (total > 0 ? shares[i] / total : 1 / shares.length), 0)
    ) as unknown as Rgba;
  }

  #layered({ attributes }: Resource, indices: Float64Array): Property {
    const [ids, methods] = [attributes.pids, attributes.blendmethods].map((text) => wordsOf(text?.slice(0, 1024)));
    const result: Property = { look: { key: "", layers: [] }, uvs: [] };
    const { look } = result;
    ids.forEach((text, place) => {
      const id = indexOf(text, "pids");
      if (this.#document.resources.get(id)?.kind === "multiproperties") invalid("multiproperties lie within others");
      const layer = this.get(id, indices[place]);
      if (!layer) return;
      if (result.uvs.length + layer.uvs.length > MOST_TEXTURES) {
        this.#document.omitted.add(`layers of texture past ${MOST_TEXTURES}`);
        return undefined;
      }
      const multiplies = methods[place - 1] === "multiply";
      if (place === 0) Object.assign(look, { name: layer.look.name, base: layer.look.base });
      look.key += `${multiplies ? "*" : "+"}${layer.look.key}`;
      look.finish ??= layer.look.finish;
      look.layers.push(...layer.look.layers.map(({ texture }) => ({ texture, multiplies })));
      result.color ??= layer.color;
      result.uvs.push(...layer.uvs);
    });
    return result;
  }
}
