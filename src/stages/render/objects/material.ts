import { fingerprint, fingerprintText } from "../../../base/hash.ts";
import { sameNumbers } from "../../../base/math.ts";
import type { Sampling } from "../../../data/image.ts";
import {
  type MaterialState,
  PLACEMENT_SUFFIXES,
  type ShaderData,
  type TextureBinding,
  twinKeyword,
} from "../../../data/material.ts";
import type { Program } from "../../../gpu/program.ts";
import type { DrawableMaterial } from "../../../plugin/drawable.ts";
import type { Variants } from "../shading/compiler.ts";
import type { DrawableMesh } from "./mesh.ts";

/** The one mention of texture coordinates that a shader's `deferrable` accounts for. */
const FRAME_OF_MAP = /tangentFrame\(s, uv\w+\(s\)\)/g;
const UV_KEYWORDS = ["HAS_UVS", "HAS_UVS1", "HAS_UVS2", "HAS_UVS3"];

/** A material's values as the caller last sent them. */
export class MaterialRecord implements DrawableMaterial {
  readonly numbers = new Map<string, Float64Array>();
  /** Textures are handles. */
  readonly textures = new Map<string, TextureBinding<number>>();
  readonly buffers = new Map<string, number>();
  /** Its programs by view and then by geometry, so that most frames work out no keywords. */
  readonly programs = new Map<string, Map<string | undefined, Program>>();
  state: MaterialState = { mode: "Opaque", doubleSided: false, keywords: [] };
  /** Orders draws by what a material holds, so that the order of making or adding never changes a picture. */
  rank = 0;
  /** Whether it has been drawn. A live frame then waits for its new textures, since leaving it out would blink. */
  shown = false;
  /** Whether the user has been told that a mesh cannot place one of its maps. */
  warned = false;
  readonly #names: string[];
  #keywords: Set<string> | undefined;
  #unread: string[] | undefined;
  #valueFingerprint: number | undefined;

  constructor(readonly name: string, readonly variants: Variants) {
    this.#names = Object.keys(variants.shader.properties);
  }

  get shader(): ShaderData {
    return this.variants.shader;
  }

  get blended(): boolean {
    return this.state.mode === "Fade" || this.state.mode === "Transparent";
  }

  get doubleSided(): boolean {
    return this.state.doubleSided;
  }

  value(property: string): ArrayLike<number> | undefined {
    return this.numbers.get(property) ?? this.shader.properties[property]?.default;
  }

  map(property: string): ReturnType<DrawableMaterial["map"]> {
    const { textures, sampling } = this.textures.get(property) ?? {};
    return sampling && { handle: textures![0], srgb: this.shader.properties[property].srgb ?? false, sampling };
  }

  get keywords(): ReadonlySet<string> {
    if (this.#keywords) return this.#keywords;
    const { properties } = this.shader;
    const changed = [...this.numbers].filter(([name, values]) => !sameNumbers(values, properties[name].default ?? []));
    return this.#keywords = new Set([
      `MODE_${this.state.mode.toUpperCase()}`,
      ...this.state.keywords,
      ...this.textures.keys().map((name) => `${name}_SET`),
      ...this.#twinKeywords(),
      ...[...changed, ...this.textures].flatMap(([name]) => properties[name].keyword ?? []),
    ]);
  }

  /** Whether its shader's `deferrable` promise holds under its keywords. */
  get keepsPromise(): boolean {
    return this.shader.deferrable?.except.some((keyword) => this.keywords.has(keyword)) === false;
  }

  /** It is known only where the promise is kept. */
  get needsTangents(): boolean {
    return this.shader.deferrable!.tangents.some((keyword) => this.keywords.has(keyword));
  }

  /** A mesh's keywords, less those of attributes that are known to go unread, so that more meshes share a program. */
  keywordsOf({ keywords }: DrawableMesh): string[] {
    const unread = this.#unread ??= this.#findUnread();
    return keywords.filter((keyword) => !unread.includes(keyword));
  }

  /** The first map that the shader reads at texture coordinates which a mesh lacks, and does not work out itself. */
  unplacedMap(attributes: object): { map: string; attribute: string } | undefined {
    if (this.shader.kind !== "surface") return undefined;
    const lacking = [...this.textures.keys()]
      .map((map) => ({ map, attribute: `uvs${this.numbers.get(map + PLACEMENT_SUFFIXES.uvSet)?.[0] || ""}` }))
      // A mesh has four sets, and any further one is the shader's own.
      .filter(({ attribute }) => /^uvs[123]?$/.test(attribute) && !(attribute in attributes));
    if (lacking.length === 0) return undefined;
    const text = Object.values(this.shader.files).join();
    if (/\.uv\d?(\.\w+)?\s*[-+*/]?=[^=]/.test(text)) return undefined;
    return lacking.find(({ map }) => new RegExp(`\\bsample${map}\\b`).test(text));
  }

  updateRank(fingerprintOf: (texture: number) => number): void {
    this.#valueFingerprint ??= fingerprintText(JSON.stringify([
      this.state,
      this.#names.map((name) => this.numbers.get(name)?.join() ?? this.textures.get(name)?.sampling),
    ]));
    const textures = [...this.textures].sort().flatMap(([, { textures }]) => textures.map(fingerprintOf));
    this.rank = fingerprint(textures, this.#valueFingerprint);
  }

  setState(state: MaterialState): void {
    this.state = state;
    this.#changed();
  }

  setNumbers(property: number, values: Float64Array): void {
    if (values.length > 0) this.numbers.set(this.#names[property], values);
    else this.numbers.delete(this.#names[property]);
    this.#changed();
  }

  setTextures(property: number, textures: Float64Array, sampling: Sampling | undefined): void {
    if (sampling) this.textures.set(this.#names[property], { textures: [...textures], sampling });
    else this.textures.delete(this.#names[property]);
    this.#changed();
  }

  setBuffer(property: number, buffer: number): void {
    if (buffer) this.buffers.set(this.#names[property], buffer);
    else this.buffers.delete(this.#names[property]);
  }

  /** Models often pack occlusion, roughness and metal into one picture, which is read once. */
  #twinKeywords(): string[] {
    const { kind, properties } = this.shader;
    const maps = kind === "surface" ? this.textures.keys().toArray().sort() : [];
    const placementOf = (name: string): string =>
      Object.values(PLACEMENT_SUFFIXES).map((end) => this.numbers.get(name + end) ?? properties[name + end].default)
        .join();
    const groups = Map.groupBy(
      maps,
      (name) =>
        JSON.stringify([this.textures.get(name), properties[name].type, properties[name].srgb, placementOf(name)]),
    );
    return [...groups.values()].flatMap(([first, ...twins]) => twins.map((name) => twinKeyword(name, first)));
  }

  #findUnread(): string[] {
    const { vertex, files } = this.shader;
    const readsUvs = Object.values(files).some((text) => /uv/i.test(text.replace(FRAME_OF_MAP, "")));
    if (!this.keepsPromise || vertex || readsUvs) return [];
    const sets = this.#names.filter((name) => name.endsWith(PLACEMENT_SUFFIXES.uvSet)).map((name) =>
      this.value(name)?.[0]
    );
    const isRead = (set: number): boolean => (this.textures.size > 0 || this.needsTangents) && sets.includes(set);
    return [...UV_KEYWORDS.filter((_, set) => !isRead(set)), ...this.needsTangents ? [] : ["HAS_TANGENTS"]];
  }

  #changed(): void {
    this.#keywords = this.#unread = this.#valueFingerprint = undefined;
    this.programs.clear();
  }
}
