import { BacklotError } from "../../../base/errors.ts";
import { quote, suggest } from "../../../base/names.ts";
import { type ShaderData, twinKeyword } from "../../../data/material.ts";
import type { Context } from "../../../gpu/context.ts";
import { Program, type StageSource } from "../../../gpu/program.ts";
import { DEFERRED_LIBRARIES } from "../deferred/libraries.ts";
import data from "../glsl/data.glsl" with { type: "text" };
import output from "../glsl/output.glsl" with { type: "text" };
import keptColors from "../glsl/kept_colors.glsl" with { type: "text" };
import srgb from "../glsl/srgb.glsl" with { type: "text" };
import { assemble, mapsOf, SHAPE_OUTPUTS } from "./assemble.ts";

const NO_TONE_MAPPING = "vec3 toneMap(vec3 light) { return light; }";

/** The GLSL libraries, and a count of the programs made with them. */
export class Compiler {
  readonly includes = new Map([
    ["output", output],
    ["data", data],
    ["srgb", srgb],
    ["kept_colors", keptColors],
    // Shaders name these, and the first frame with flow fills them in.
    ["motion/flow", ""],
    ["motion/vertex", ""],
    ...Object.entries(DEFERRED_LIBRARIES),
  ]);
  readonly toneMappings = new Map([["none", NO_TONE_MAPPING]]);
  compiles = 0;
  /** Changes whenever a plugin adds libraries. */
  revision = 0;

  constructor(readonly context: Context) {}

  add(includes: ReadonlyMap<string, string>, toneMappings: ReadonlyMap<string, string>): void {
    for (const [name, glsl] of includes) this.includes.set(name, glsl);
    for (const [name, glsl] of toneMappings) this.toneMappings.set(name, glsl);
    this.revision++;
  }

  librariesFor(toneMapping: string, targets = ""): Map<string, string> {
    const glsl = this.toneMappings.get(toneMapping);
    if (glsl) return new Map([...this.includes, ["tonemap", glsl], ["data/targets", targets]]);
    const hint = suggest(toneMapping, this.toneMappings.keys());
    throw new BacklotError("INVALID_ARGUMENT", `there is no tone mapping ${quote(toneMapping)}. ${hint}`);
  }
}

/** What follows a scene's shader in its program. */
export interface Ending {
  /** The name of a library that defines `finishSurface`. */
  finish?: string;
  /** GLSL that defines `writeData`. */
  targets?: string;
}

/** One shader's programs: one for each set of keywords that makes a difference to its text. */
export class Variants {
  readonly #compiler: Compiler;
  readonly #inScene: boolean;
  readonly #programs = new Map<string, Program>();
  readonly #words = new Map<string, Set<string>>();

  constructor(compiler: Compiler, readonly shader: ShaderData, inScene: boolean) {
    this.#compiler = compiler;
    this.#inScene = inScene;
  }

  /** Every word that the text holds or could test. */
  get words(): ReadonlySet<string> {
    return this.#wordsWith(undefined);
  }

  program(wanted: Iterable<string>, toneMapping: string, { finish, targets }: Ending = {}): Program {
    if (this.shader.kind !== "surface") finish = undefined;
    const words = this.#wordsWith(finish);
    const device = this.#compiler.context.software ? ["SOFTWARE"] : [];
    const keywords = [...new Set([...wanted, ...device])].filter((keyword) => words.has(keyword)).sort();
    const toneMapped = words.has("toneMap") && (!this.#inScene || keywords.includes("OUTPUT_COLOR"));
    const mapping = toneMapped ? toneMapping : "none";
    const key = `${mapping} ${finish} ${targets} ${keywords}`;
    return this.#programs.getOrInsertComputed(key, () => this.#compile(keywords, mapping, { finish, targets }));
  }

  dispose(): void {
    for (const program of this.#programs.values()) program.dispose();
  }

  #wordsWith(finish: string | undefined): Set<string> {
    return this.#words.getOrInsertComputed(`${this.#compiler.revision} ${finish}`, () => this.#findWords(finish));
  }

  /** They include those that choose what is generated for a texture. */
  #findWords(finish: string | undefined): Set<string> {
    const stages = assemble(this.shader, this.#compiler.librariesFor("none"), [], this.#inScene, finish);
    return new Set([
      ...Object.values(stages).map(({ text }) => text).join().match(/\w+/g)!,
      ...this.shader.kind === "surface" ? ["OUTPUT_GATHER", "NEEDS_TANGENTS"] : [],
      ...mapsOf(this.shader).flatMap((
        name,
        _,
        maps,
      ) => [`${name}_SET`, `${name}_PLACED`, ...maps.map((map) => twinKeyword(name, map))]),
    ]);
  }

  #compile(keywords: string[], toneMapping: string, { finish, targets }: Ending): Program {
    const stages = assemble(
      this.shader,
      this.#compiler.librariesFor(toneMapping, targets),
      keywords,
      this.#inScene,
      finish,
    );
    this.#compiler.compiles++;
    const sources = Object.entries(stages)
      .map(([stage, source]) => ({ stage, text: source.text, explain: (log) => source.explain(log) }) as StageSource);
    const feedback = keywords.includes("OUTPUT_SHAPE") ? SHAPE_OUTPUTS : this.shader.feedback;
    return new Program(this.#compiler.context, `shader ${quote(this.shader.name)}`, sources, feedback);
  }
}
