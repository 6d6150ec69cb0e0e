// Runs the plugins' `setup` hooks.
import { checkArgument } from "../base/errors.ts";
import { checkChoice, checkKeys, quote } from "../base/names.ts";
import { CORE_OUTPUTS, type OutputDefinition } from "../data/output.ts";
import { NEIGHBOURS } from "../data/view.ts";
import { blaming } from "./blame.ts";
import type { PluginHooks } from "./define.ts";
import type { Background, Composer, Host, Requirement } from "./host.ts";
import { NamedShaders } from "./named_shaders.ts";

/** What some plugins' `setup` hooks registered. */
export interface Setup {
  shaders: NamedShaders;
  composers: Map<string, Composer>;
  outputs: Record<string, OutputDefinition>;
  backgrounds: Map<string, Background>;
  settings: Map<string, Parameters<Host["setting"]>[1]>;
  requirements: Requirement[];
}

/** An output's array is a field of its frame, beside these. */
const RESERVED = [...Object.keys(CORE_OUTPUTS), "frame", "time", "width", "height", "ids"];

function checkOutput(name: string, output: OutputDefinition): void {
  checkArgument(/^[a-z][\w-]*$/i.test(name) && !RESERVED.includes(name), `an output cannot be called ${quote(name)}`);
  checkKeys("an output", output, ["kind", "surface", "range", "motion", "visibility"]);
  checkChoice("a kind of output", output.kind, ["color", "scalar", "offset", "vector", "label"]);
  if (output.motion !== undefined) checkChoice("a motion", output.motion, NEIGHBOURS);
}

/** `leftOut` are only named in errors. */
export function setUp(plugins: readonly PluginHooks[], leftOut: readonly PluginHooks[] = []): Setup {
  const ownerOf = (shader: string): string | undefined =>
    leftOut.find((plugin) => setUp([plugin]).shaders.names.includes(shader))?.name;
  const setup: Setup = {
    shaders: new NamedShaders(ownerOf),
    composers: new Map(),
    outputs: { ...CORE_OUTPUTS },
    backgrounds: new Map(),
    settings: new Map(),
    requirements: [],
  };
  const host: Host = {
    shader(shader) {
      setup.shaders.add(shader);
    },
    composer(name, compose) {
      setup.composers.set(name, compose);
    },
    output(name, output) {
      checkOutput(name, output);
      setup.outputs[name] = output;
    },
    background(name, background) {
      setup.backgrounds.set(name, background);
    },
    setting(name, derive) {
      setup.settings.set(name, derive);
    },
    requirement(requirement) {
      setup.requirements.push(requirement);
    },
  };
  for (const plugin of plugins) blaming(plugin.name, () => plugin.setup?.(host))();
  return setup;
}
