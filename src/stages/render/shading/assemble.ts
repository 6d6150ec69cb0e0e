// Puts the core's own GLSL around a shader's, to make the two stages of a program.
import { BacklotError } from "../../../base/errors.ts";
import { sameNumbers } from "../../../base/math.ts";
import { quote } from "../../../base/names.ts";
import {
  isTextureProperty,
  PLACEMENT_SUFFIXES,
  type Property,
  type ShaderData,
  twinKeyword,
  UNTILED,
} from "../../../data/material.ts";
import { DEFERRED_STAGES } from "../deferred/libraries.ts";
import dualSkin from "../glsl/dual_skin.glsl" with { type: "text" };
import lateDepth from "../glsl/late_depth.glsl" with { type: "text" };
import plainFragment from "../glsl/plain_fragment.glsl" with { type: "text" };
import plainVertex from "../glsl/plain_vertex.glsl" with { type: "text" };
import screenVertex from "../glsl/screen_vertex.glsl" with { type: "text" };
import surfaceCommon from "../glsl/surface_common.glsl" with { type: "text" };
import surfaceFragment from "../glsl/surface_fragment.glsl" with { type: "text" };
import surfaceHelpers from "../glsl/surface_helpers.glsl" with { type: "text" };
import surfaceVertex from "../glsl/surface_vertex.glsl" with { type: "text" };
import { Source, versionOf } from "./source.ts";

export type Stages = Partial<Record<"vertex" | "fragment" | "compute", Source>>;

/** Starts a stage with its version and keywords. */
type Begin = (version?: string) => Source;

/** What a surface shader's vertex stage gives under OUTPUT_SHAPE, in the order of a Shape's vertices. */
export const SHAPE_OUTPUTS = ["vFromCamera", "shapeNormal", "shapeTangent", "shapeUvs", "shapeColor"];

const DEFAULT_VERSION = "#version 450 core";
const COLOR_OUTPUT = /(?:layout\s*\([^)]*\)\s*)?\bout\s+(?:(?:lowp|mediump|highp)\s+)?vec([34])\s+(\w+)\s*;/;
/** An input with no `layout`, which is matched by its name. */
const UNPLACED_INPUT = /^(?<!\)\s*)[ \t]*(?:(?:flat|smooth|noperspective)\s+)?in\s+(?:\w+\s+)+(\w+)\s*;/gm;
const RENAME_MAIN = "#define main userMain";
const OPAQUE_MAIN = "out vec4 opaqueResult; void main() { colorMain(); opaqueResult = vec4(RESULT, 1.0); }";

function glslType({ type, components }: Property): string {
  if (type === "texture") return "sampler2D";
  if (type === "textureArray") return "sampler2DArray";
  if (type.startsWith("matrix")) return `mat${Math.sqrt(components)}`;
  return components > 1 ? `vec${components}` : type.startsWith("int") ? "int" : "float";
}

function declarations({ properties }: ShaderData): string[] {
  return Object.entries(properties).filter(([, { declared }]) => !declared).map(([name, property]) => {
    const length = property.length && !isTextureProperty(property) ? `[${property.length}]` : "";
    return `uniform ${glslType(property)} ${name}${length};`;
  });
}

/** The texture properties that a surface function can read by `uv_Name(s)` and `sample_Name(s)`. */
export function mapsOf({ kind, properties }: ShaderData): string[] {
  return Object.entries(kind === "surface" ? properties : {}).filter(([name, property]) =>
    isTextureProperty(property) && !(property.declared && (property.length || property.components === 3)) &&
    /^\w+$/.test(name)
  ).map(([name]) => name);
}

/** The signature and the result of each of a map's functions. A map that is not set costs nothing. */
function mapFunctions(
  name: string,
  { properties }: ShaderData,
  keywords: readonly string[],
  twin?: string,
): string[][] {
  const property = properties[name];
  const { uvSet, tilingOffset, rotation } = PLACEMENT_SUFFIXES;
  const moved = keywords.includes(`${name}_PLACED`) || !sameNumbers(properties[name + tilingOffset].default!, UNTILED);
  const placed = `placeUv(s, ${name}${uvSet}, ${name}${tilingOffset}, ${name}${rotation})`;
  const at = property.type === "texture" ? `uv${name}(s)` : `vec3(uv${name}(s), s.layer)`;
  // Only colour is sharpened on a slant, since sharper normals would sparkle.
  const leastRatio = property.srgb ? "0.5" : "1.0";
  // Reading a required texture is what makes its absence an error.
  const sampled = property.required || keywords.includes(`${name}_SET`)
    ? `SAMPLE_MAP(${name}, ${at}, ${leastRatio}, ${moved ? `${name}${tilingOffset}.xy` : "vec2(1.0)"})`
    : `vec4(${property.default})`;
  return [
    [`vec2 uv${name}(Surface s)`, moved ? placed : "s.uv"],
    [`vec4 sample${name}(Surface s)`, twin ? `sample${twin}(s)` : sampled],
  ];
}

/** Otherwise the driver would blame the core's own line that calls the function. */
function checkDefines(shader: ShaderData, source: Source, name: string, parameter: string): void {
  if (new RegExp(`\\b${name}\\s*\\(`).test(source.text)) return;
  throw new BacklotError(
    "SHADER_FAILED",
    `shader ${quote(shader.name)} must define \`void ${name}(inout ${parameter})\``,
  );
}

function assembleSurface(shader: ShaderData, begin: Begin, keywords: readonly string[], finish?: string): Stages {
  const start = (source: Source, direction: string): Source =>
    source.add(`#define VARYING ${direction}`, shader.vertex ? "#define HAS_DISPLACE" : "")
      .addFile("<surface>", surfaceCommon).add(...declarations(shader));
  const deferred = keywords.includes("DEFERRED");
  const vertex = deferred ? begin().addFile("<shade vertex>", DEFERRED_STAGES.shadeVertex) : start(begin(), "out");
  // Flow runs `displace` again at the neighbouring frames' times.
  if (keywords.includes("HAS_MOTION")) vertex.add("float movingTime = uTime;", "#define uTime movingTime");
  if (shader.vertex) checkDefines(shader, vertex.addFile(shader.vertex), "displace", "Vertex v");
  if (!deferred && keywords.includes("HAS_DUALSHARES")) vertex.addFile("<dual skin>", dualSkin);
  if (!deferred) vertex.addFile("<surface vertex>", surfaceVertex);
  if (keywords.includes("OUTPUT_SHAPE")) return { vertex };

  // Declared before the user's code and defined after it, since that code may be what declares the samplers.
  const functions = mapsOf(shader).flatMap((name, _, maps) =>
    mapFunctions(name, shader, keywords, maps.find((map) => keywords.includes(twinKeyword(name, map))))
  );
  const fragment = start(begin().addFile("<late depth>", lateDepth), "in").addFile("<surface helpers>", surfaceHelpers)
    .add(...functions.map(([signature]) => `${signature};`))
    .addFile(shader.fragment)
    .add(...functions.map(([signature, result]) => `${signature} { return ${result}; }`));
  checkDefines(shader, fragment, "surface", "Surface s");
  if (finish) fragment.add("#define HAS_FINISH").addFile("<finish>", `#include <${finish}>`);
  const gathers = keywords.includes("OUTPUT_GATHER");
  const main = deferred ? DEFERRED_STAGES.shade : gathers ? DEFERRED_STAGES.gather : surfaceFragment;
  return { vertex, fragment: fragment.addFile("<surface fragment>", main) };
}

/** Follows a user's fragment shader with what makes it obey its material's mode and the pass. */
function wrapFragment(shader: ShaderData, source: Source, keywords: readonly string[]): Source {
  source.add(RENAME_MAIN).addFile(shader.fragment).add("#undef main");
  const [, components, result] = source.text.match(COLOR_OUTPUT) ?? [];
  if (!result) {
    throw new BacklotError(
      "SHADER_FAILED",
      `shader ${quote(shader.name)} writes no colour: it needs an output such as \`out vec4 color;\``,
    );
  }
  // The data pass has targets of its own, and a vec3 would leave alpha undefined. So it becomes an ordinary variable.
  if (keywords.includes("OUTPUT_DATA") || components === "3") {
    source.replace(COLOR_OUTPUT, `vec${components} ${result};`);
  }
  const cutoff = shader.properties._Cutoff?.declared ? "_Cutoff" : "0.5";
  source.add(
    `#define RESULT ${result}`,
    `#define CUTOFF ${cutoff}`,
    components === "4" ? "#define RESULT_HAS_ALPHA" : "",
  );
  if (components === "4" || keywords.includes("OUTPUT_DATA")) return source.addFile("<plain fragment>", plainFragment);
  return source.add("#define main colorMain").addFile("<plain fragment>", plainFragment).add(
    "#undef main",
    OPAQUE_MAIN,
  );
}

/** Mesa may link a fragment input that nothing writes, and it then reads as black. */
function checkVaryings(shader: ShaderData, stages: Stages): Stages {
  const written = new Set(stages.vertex!.text.match(/\w+/g));
  const text = stages.fragment!.text;
  for (const [, name] of text.matchAll(UNPLACED_INPUT)) {
    if (written.has(name) || text.match(new RegExp(`\\b${name}\\b`, "g"))!.length === 1) continue;
    const problem = shader.vertex ? "its vertex shader does not write" : 'is neither "vUv" nor "vDirection"';
    throw new BacklotError(
      "SHADER_FAILED",
      `shader ${quote(shader.name)} reads the input ${quote(name)}, which ${problem}`,
    );
  }
  return stages;
}

/** In a tile, a scene's shader still sees its place in the whole picture. */
function placed(stages: Stages, keywords: readonly string[]): Stages {
  if (!keywords.includes("TILED")) return stages;
  stages.fragment?.replace(/(?<!\bvec4\s+)\bgl_FragCoord\b/g, "(gl_FragCoord + uTileCorner)");
  stages.fragment?.declare("uniform highp vec4 uTileCorner;");
  return stages;
}

/**
 * GLSL reserves macros with `__`, which a keyword that is built from properties' names may have. Such a keyword steers
 * what is generated here, so it needs a macro only if the shader's own text asks for it.
 */
function mayDefine(keyword: string, { files }: ShaderData): boolean {
  return !keyword.includes("__") || Object.values(files).some((text) => text.includes(keyword));
}

/** `inScene` is false for a pass's shader, whose output is left exactly as it is written. */
export function assemble(
  shader: ShaderData,
  libraries: ReadonlyMap<string, string>,
  keywords: readonly string[],
  inScene: boolean,
  finish?: string,
): Stages {
  const macros = keywords.filter((keyword) => mayDefine(keyword, shader)).map((keyword) => `#define ${keyword} 1`);
  const begin: Begin = (version = DEFAULT_VERSION) => new Source(shader.files, libraries).add(version, ...macros);
  if (shader.kind === "surface") return placed(assembleSurface(shader, begin, keywords, finish), keywords);

  const version = versionOf(shader.files[shader.fragment]);
  if (shader.kind === "compute") return { compute: begin(version).addFile(shader.fragment) };
  if (shader.kind === "feedback") return { vertex: begin(version).addFile(shader.fragment) };
  const fragment = inScene ? wrapFragment(shader, begin(version), keywords) : begin(version).addFile(shader.fragment);
  const vertex = shader.vertex
    ? begin(versionOf(shader.files[shader.vertex])).add(RENAME_MAIN).addFile(shader.vertex).add("#undef main")
      .addFile("<plain vertex>", plainVertex)
    : begin(version).addFile("<screen vertex>", screenVertex);
  return placed(checkVaryings(shader, { vertex, fragment }), keywords);
}
