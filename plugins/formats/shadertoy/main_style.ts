// Shaders with a `main()` of their own, as for glslViewer, The Book of Shaders and GLSL Sandbox. They declare their
// inputs under many names and types, so each declaration becomes a variable of that name and type, on the same line.
import epilogue from "./main_epilogue.glsl" with { type: "text" };
import prologue from "./main_prologue.glsl" with { type: "text" };

const COMMENT = /\/\*.*?(?:\*\/|$)|\/\/[^\n]*/gs;
const MAIN = /\bvoid\s+main\s*\(/;
const DECLARATION =
  /(?:\blayout\s*\([^()]*\)\s*)?\b(uniform|varying|in|out)\s+(?:(?:lowp|mediump|highp)\s+)?(\w+)\s+(\w+(?:\s*,\s*\w+)*)\s*;/g;
const OUTPUT = /\bgl_FragColor\b|\bgl_FragData\s*\[\s*0\s*\]/g;
/** What these switch on is always there in desktop GLSL, which allows them only before all code. */
const EXTENSION = /#\s*extension\b.*/g;
/** The renderer's own uniforms, and words that are free in WebGL 1 but not here. */
const TAKEN = new Set(
  "uTime uResolution uFrame uFrameRate active centroid common filter partition resource smooth subroutine".split(" "),
);

/** By the name without a prefix such as `u_`. `%` stands for a channel's number. */
const UNIFORMS: [name: RegExp, type: RegExp, value: string][] = [
  [/^(global_?)?time$/i, /^float$/, "playerTime"],
  [/^(time_?)?delta(_?time)?$/i, /^float$/, "playerDelta"],
  [/^frame(_?(count|index))?$/i, /^(float|u?int)$/, "playerFrame"],
  [/^(res|resolution|screen_?size|window_?size)$/i, /^i?vec[234]$/, "playerSize"],
  [/^surfaceSize$/, /^vec2$/, "playerSize.xy / playerSize.y"],
  [/^pixel_?(density|ratio)$/i, /^float$/, "1.0"],
  [/^date$/i, /^vec4$/, "playerDate"],
  [/^tex(?:ture)?_?([0-3]?)_?resolution$/i, /^vec2$/, "textureSize(iChannel%, 0)"],
];
const VARYINGS: typeof UNIFORMS = [
  [/^surfacePosition$/, /^vec2$/, "(playerUv - 0.5) * playerSize.xy / playerSize.y"],
  [/uv|tex_?coord/i, /^vec[234]$/, "vec4(playerUv, 0.0, 1.0)"],
  [/position/i, /^vec[234]$/, "vec4(2.0 * playerUv - 1.0, 0.0, 1.0)"],
  [/colou?r/i, /^vec[34]$/, "1.0"],
];
const CHANNEL = /^(?:u_?|i)?(?:tex|texture|channel)_?([0-3]?)$/i;

const withoutComments = (text: string): string => text.replace(COMMENT, " ");
const namesTexture = (whole: string): boolean =>
  /\b(sampler2D|vec[234]|float)\s+texture\b/.test(withoutComments(whole));
const namesIn = (list: string): string[] => list.split(",").map((name) => name.trim());

/** Whether `main` is what runs. One behind an `#if`, beside a `mainImage`, is there for some other player. */
export function hasEntry(whole: string): boolean {
  const code = withoutComments(whole);
  const start = code.search(MAIN);
  const count = (directive: RegExp): number => code.slice(0, start).match(directive)?.length ?? 0;
  return start >= 0 && (count(/#\s*if/g) === count(/#\s*endif/g) || !/\bmainImage\b/.test(code));
}

function declared(whole: string, storage: string): { type: string; name: string }[] {
  return [...withoutComments(whole).matchAll(DECLARATION)].filter((match) => match[1] === storage)
    .flatMap(([, , type, names]) => namesIn(names).map((name) => ({ type, name })));
}

/** Those that no channel feeds, such as a picture of the frame before. */
export const unsetSamplers = (whole: string): string[] =>
  declared(whole, "uniform").filter(({ type, name }) => type === "sampler2D" && !CHANNEL.test(name)).map(({ name }) =>
    name
  );

function redeclare(storage: string, type: string, name: string): string {
  if (storage === "out" || (type === "sampler2D" && CHANNEL.test(name))) return "";
  for (const [names, types, value] of storage === "uniform" ? UNIFORMS : VARYINGS) {
    const match = name.replace(/^(u_?|i)(?=.)/, "").match(names) ?? name.match(names);
    if (match && types.test(type)) return `${type} ${name} = ${type}(${value.replace("%", match[1] || "0")});`;
  }
  return `${storage === "varying" ? "in" : storage} ${type} ${name};`;
}

/** Renames what would clash, outside the quotes of an `#include`. */
function freed(text: string, textureIsName: boolean): string {
  return text.replace(
    /"[^"\n]*"|\w+/g,
    (word) => TAKEN.has(word) || (textureIsName && word === "texture") ? `${word}_` : word,
  );
}

/** Rewrites one file of a shader whose files together are `whole`. Lines keep their numbers. */
export function adaptToMain(text: string, whole: string): string {
  const rewritten = text.replace(EXTENSION, "").replace(OUTPUT, "playerColor").replace(/\bmain(?=\s*\()/g, "playerMain")
    .replace(
      DECLARATION,
      (found, storage, type, names) =>
        namesIn(names).map((name) => redeclare(storage, type, name)).join(" ") + found.replace(/[^\r\n]/g, ""),
    );
  return freed(rewritten, namesTexture(whole));
}

/** What goes before and after the adapted files. Shadertoy's inputs stay, but for those that they define themselves. */
export function mainWrapper(shadertoy: string, whole: string, adapted: string): [before: string, after: string] {
  const code = withoutComments(adapted);
  const isOwn = (name: string): boolean =>
    new RegExp(`(#\\s*define|\\b(float|int|i?vec[234]))\\s+${name}\\b`).test(code);
  const inputs = shadertoy.replace(
    /^(?:#define|uniform vec4) (i[A-Z]\w+).*/gm,
    (line, name) => isOwn(name) ? "" : line,
  );
  const aliases = [
    ...declared(whole, "out").slice(0, 1).map((
      { type, name },
    ) => [name, type === "vec3" ? "playerColor.rgb" : "playerColor"]),
    ...declared(whole, "uniform").filter(({ type, name }) => type === "sampler2D" && CHANNEL.test(name))
      .map(({ name }) => [freed(name, namesTexture(whole)), `iChannel${name.match(CHANNEL)![1] || 0}`]),
  ];
  const lines = (line: (alias: string[]) => string): string => aliases.map(line).join("\n");
  return [
    `${inputs}\n${prologue}\n${lines(([name, value]) => `#define ${name} ${value}`)}`,
    `${lines(([name]) => `#undef ${name}`)}\n${epilogue}`,
  ];
}
