import { type AssetImage, type AssetMaterial, BacklotError, type Sampling, type Wrap } from "../../../plugin.ts";
import { CLAY } from "../mesh_tools/mod.ts";
import type { ModelDocument } from "./document.ts";
import { layersShader, textureProperty } from "./layers.ts";
import type { Attributes, Package } from "./package.ts";
import type { Look } from "./properties.ts";
import { colorOf, numberOf, wordsOf } from "./values.ts";

/** Of plastic, where the file gives no finish. */
const SMOOTHNESS = { plain: 0.55, colored: 0.4 };
/** Each is compiled, which a small file must not ask for without end. */
const MOST_SHADERS = 64;
/** How much of a clear material's colour shows, where layers on it rule out refraction. */
const CLEAR_ALPHA = 0.4;

const wrapOf = (style?: string): Wrap =>
  style === "mirror" ? "mirror" : style === "clamp" || style === "none" ? "clamp" : "repeat";

function samplingOf({ tilestyleu, tilestylev, filter }: Attributes): Partial<Sampling> {
  return { wrapU: wrapOf(tilestyleu), wrapV: wrapOf(tilestylev), magnify: filter === "nearest" ? "nearest" : "linear" };
}

/** `size` is the model's, in its units: light is taken to cross about half of that. */
function finishOf({ finish }: Look, size: number, metres: number): Pick<AssetMaterial, "values" | "keywords"> {
  const { metallicness, roughness, specularcolor, glossiness, refractiveindex, attenuation } = finish?.attributes ?? {};
  const share = (text: string | undefined, otherwise: number): number =>
    text === undefined ? otherwise : Math.min(Math.max(numberOf(text, "a display property"), 0), 1);
  const triple = (text: string | undefined, otherwise: string): number[] =>
    [0, 1, 2].map((channel) => Math.max(0, numberOf(wordsOf(text)[channel] ?? otherwise, "a display property")));
  switch (finish?.kind) {
    case "pbmetallicdisplayproperties":
      return { values: { _Metallic: share(metallicness, 0), _Smoothness: 1 - share(roughness, 1) } };
    case "pbspeculardisplayproperties": {
      const values = { _SpecColor: colorOf(specularcolor ?? "#383838"), _Smoothness: share(glossiness, 0) };
      return { keywords: ["SPECULAR_SETUP"], values };
    }
    case "translucentdisplayproperties": {
      const _Color = triple(attenuation, "0").map((perMetre) => Math.exp(-perMetre * metres * size / 2));
      const _Ior = Math.max(1, triple(refractiveindex, "1")[1]);
      return { values: { _Color, _Transmission: 1, _Ior, _Smoothness: 1 - share(roughness, 0) } };
    }
  }
  return {};
}

/** Gathers a file's materials and pictures, each once. */
export class Materials {
  readonly list: AssetMaterial[] = [];
  readonly images: AssetImage[] = [];
  readonly #package: Package;
  readonly #indices = new Map<string, number>();
  readonly #imageIndices = new Map<string, number>();
  readonly #shaders = new Map<string, AssetMaterial["shader"]>();

  constructor(parts: Package) {
    this.#package = parts;
  }

  /** `size` is that of the mesh that it is for. */
  indexOf(look: Look, document: ModelDocument, size: number): number {
    // Only the filaments of a slicer are shared between parts.
    const key = look.key.startsWith("filament") ? look.key : `${document.part.name} ${look.key}`;
    return this.#indices.getOrInsertComputed(key, () => this.list.push(this.#make(look, document, size)) - 1);
  }

  #make(look: Look, document: ModelDocument, size: number): AssetMaterial {
    const { name = "default", base, layers } = look;
    const finish = finishOf(look, size, document.metres);
    // An alpha of 0 is a writer's slip, since nobody prints what cannot be seen.
    const color = base ? [...base.slice(0, 3), base[3] || 1] : [...layers.length > 0 ? [1, 1, 1] : CLAY, 1];
    const values = {
      _Color: color,
      _Smoothness: SMOOTHNESS[base || layers.length ? "colored" : "plain"],
      ...finish.values,
    };
    const textures: AssetMaterial["textures"] = {};
    const uvSets: Record<string, number> = {};
    layers.flatMap(({ texture }) => texture ?? []).forEach(({ attributes }, place) => {
      const image = this.#imageAt(attributes.path ?? "", document);
      textures[textureProperty(place)] = { image, sampling: samplingOf(attributes) };
      if (place > 0) uvSets[`${textureProperty(place)}_UV`] = place;
    });
    const common = { name, textures, doubleSided: true };
    if (layers.length + Number(Boolean(base)) <= 1) {
      return {
        ...common,
        shader: "Standard",
        keywords: finish.keywords,
        values,
        mode: color[3] < 1 ? "Transparent" : "Opaque",
      };
    }
    const { _Color, _Smoothness, _Metallic = 0, _Transmission } = values as typeof values & Record<string, number>;
    const under = [..._Color.slice(0, 3), _Transmission ? CLEAR_ALPHA : color[3]];
    const mode = under[3] < 1 ? "Transparent" : "Opaque";
    return {
      ...common,
      shader: this.#shaderFor(look),
      values: { _Color: under, _Smoothness, _Metallic, ...uvSets },
      mode,
    };
  }

  #shaderFor(look: Look): AssetMaterial["shader"] {
    const shader = layersShader(look);
    const known = this.#shaders.getOrInsert(JSON.stringify(shader.files), shader);
    if (this.#shaders.size <= MOST_SHADERS) return known;
    throw new BacklotError("LIMIT_EXCEEDED", `it layers its properties in over ${MOST_SHADERS} ways`);
  }

  #imageAt(path: string, { part }: ModelDocument): number {
    const uri = this.#package.find(path, part)?.name ?? path;
    const { archive } = this.#package;
    return this.#imageIndices.getOrInsertComputed(uri, () => this.images.push({ name: uri, uri, archive }) - 1);
  }
}
