import { BacklotError } from "../base/errors.ts";
import { quote, suggest } from "../base/names.ts";
import { Shader } from "../material/shader.ts";
import type { LazyShader } from "./host.ts";
import { isLeftOut } from "./manifest.ts";

/** The shaders that plugins have registered, for materials that name them. */
export class NamedShaders {
  readonly #shaders = new Map<string, Shader | LazyShader>();
  readonly #loading = new Map<LazyShader, Promise<Shader>>();
  readonly #leftOutOwner: (shader: string) => string | undefined;

  /** `leftOutOwner` names the plugin that would have had a shader. */
  constructor(leftOutOwner: (shader: string) => string | undefined) {
    this.#leftOutOwner = leftOutOwner;
  }

  get names(): string[] {
    return [...this.#shaders.keys()];
  }

  /** Those that were registered whole. */
  get ready(): Shader[] {
    return [...this.#shaders.values()].filter((shader) => shader instanceof Shader);
  }

  add(shader: Shader | LazyShader): void {
    this.#shaders.set(shader.name, shader);
  }

  async get(name: string): Promise<Shader> {
    const found = this.#shaders.get(name);
    if (found instanceof Shader) return found;
    if (found) return await this.#loading.getOrInsertComputed(found, () => found.load());
    const owner = this.#leftOutOwner(name);
    const problem = owner
      ? `the shader ${quote(name)} needs ${isLeftOut(owner)}`
      : `there is no shader ${quote(name)}. ${suggest(String(name), this.names)}`;
    throw new BacklotError("INVALID_ARGUMENT", problem);
  }
}
