import { checkArgument } from "../base/errors.ts";
import { checkKeys } from "../base/names.ts";
import { Resource } from "../base/resource.ts";
import type { ImageRecipe } from "../data/image.ts";
import { Texture } from "../material/texture.ts";

/** What an environment starts as. Its fields are those of `Environment`. */
export type EnvironmentOptions = Partial<Pick<Environment, "intensity" | "rotation" | "blur">>;

/** The built-in lightings. The default plugins register a generator under each name. */
export const STUDIOS = ["studio", "bright", "soft", "dramatic", "jewellery"] as const;

const lightingOf = (input: ImageRecipe): Texture => new Texture("environment", { generator: "environment", input });

/** Every scene starts with a studio, so all share its textures. */
const studios = new Map<unknown, { panorama: Texture; lighting: Texture }>(
  STUDIOS.map((
    name,
  ) => [name, { panorama: new Texture(name, { generator: name }), lighting: lightingOf({ generator: name }) }]),
);

/**
 * The surroundings that light a scene: an equirectangular panorama whose top row is +Y and whose middle is +X.
 *
 * ```ts
 * const dusk = new Environment("sunset.hdr", { rotation: 90, blur: 0.3 });
 * ```
 */
export class Environment extends Resource {
  /** Names it in messages. */
  readonly name: string;
  /** The picture itself. */
  readonly panorama: Texture;
  /** The picture, filtered for lighting. */
  readonly lighting: Texture;
  /** Scales its light; 1 by default. */
  intensity: number;
  /** Turns it about +Y, in degrees. */
  rotation: number;
  /** How blurred it is when it is the background, from 0 (the default) to 1. */
  blur: number;
  readonly #owned: Texture[] = [];

  /** Takes the name of one of the `STUDIOS`, or an `.hdr`, an `.exr` or an ordinary image by path or as a texture. */
  constructor(panorama?: string | URL | Texture, options: EnvironmentOptions = {}) {
    checkKeys("an Environment", options, ["intensity", "rotation", "blur"]);
    super();
    const { intensity = 1, rotation = 0, blur = 0 } = options;
    this.intensity = intensity;
    this.rotation = rotation;
    this.blur = blur;
    const studio = studios.get(panorama || "studio");
    this.panorama = studio?.panorama ?? (panorama instanceof Texture ? panorama : Texture.fromFile(panorama!));
    this.name = this.panorama.name;
    const { source } = this.panorama;
    checkArgument(
      "file" in source || "pixels" in source || "generator" in source,
      "an environment needs a texture from a file or from pixels",
    );
    this.lighting = studio?.lighting ?? lightingOf(source);
    if (studio) return;
    this.#owned.push(this.lighting);
    if (panorama !== this.panorama) this.#owned.push(this.panorama);
  }

  /** Frees the textures that it made. */
  override dispose(): void {
    for (const texture of this.#owned) texture.dispose();
    super.dispose();
  }
}
