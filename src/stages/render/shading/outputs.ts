// How each kind of output is stored and drawn.
import { checkArgument } from "../../../base/errors.ts";
import { checkChoice, quote } from "../../../base/names.ts";
import type { OutputDefinition, OutputKind } from "../../../data/output.ts";
import type { TextureFormat } from "../../../gpu/texture.ts";

/** The least that OpenGL 4.5 promises. */
export const MOST_TARGETS = 8;

export const KINDS: Record<OutputKind, { format: TextureFormat; type: string; widen(value: string): string }> = {
  color: { format: "rgba32f", type: "vec4", widen: (value) => `vec4(vec3(${value}), 1.0)` },
  vector: { format: "rgba32f", type: "vec4", widen: (value) => `vec4(vec3(${value}), 1.0)` },
  offset: { format: "rg32f", type: "vec2", widen: (value) => `vec2(${value})` },
  scalar: { format: "r32f", type: "float", widen: (value) => `float(${value})` },
  label: { format: "r32ui", type: "uint", widen: (value) => `uint(${value})` },
};

/** GLSL that writes some outputs of a SurfacePoint, each into its own target. */
export function targetsFor(outputs: Readonly<Record<string, OutputDefinition>>, names: readonly string[]): string {
  checkArgument(names.length <= MOST_TARGETS, `one drawing writes ${MOST_TARGETS} passes at most, not ${names.length}`);
  const targets = names.map((name, index) => {
    const { kind, surface } = outputs[checkChoice("a pass", name, Object.keys(outputs))];
    checkArgument(surface, `the ${quote(name)} pass has no \`surface\`, so it cannot be drawn as data`);
    const { type, widen } = KINDS[kind];
    return [`layout(location = ${index}) out ${type} outData${index};`, `outData${index} = ${widen(surface)};`];
  });
  return [...targets.map(([out]) => out), "void writeData(SurfacePoint p) {", ...targets.map(([, set]) => set), "}"]
    .join("\n");
}
