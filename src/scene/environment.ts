import { checkArgument } from "../base/errors.ts";
import { checkKeys } from "../base/names.ts";
import { Resource, watchDisposal } from "../base/resource.ts";
import type { ImageRecipe } from "../data/image.ts";
import { Texture } from "../material/texture.ts";

/** What an environment starts as. Its fields are those of `Environment`. */
export type EnvironmentOptions = Partial<Pick<Environment, "intensity" | "rotation" | "blur">>;

/** The built-in lightings. The default plugins register a generator under each name. */
export const STUDIOS = ["studio", "bright", "soft", "dramatic", "jewellery"] as const;

/** Every scene starts with a studio, so all share its textures. */
const studios = new Map<unknown, Texture>(STUDIOS.map((name) => [name, new Texture(name, { generator: name })]));

/** Filtering is slow, so the environments of one picture share the result. */
const lightings = new WeakMap<ImageRecipe, Texture>();

function lightingFor(panorama: Texture, input: ImageRecipe): Texture {
  return lightings.getOrInsertComputed(input, () => {
    const lighting = new Texture("environment", { generator: "environment", input });
    watchDisposal(panorama, () => lighting.dispose());
    return lighting;
  });
}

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
  /** Its panorama, if it read that itself. */
  readonly #owned: Texture | undefined;

  /** Takes the name of one of the `STUDIOS`, or an `.hdr`, an `.exr` or an ordinary image by path or as a texture. */
  constructor(panorama?: string | URL | Texture, options: EnvironmentOptions = {}) {
    checkKeys("an Environment", options, ["intensity", "rotation", "blur"]);
    super();
    const { intensity = 1, rotation = 0, blur = 0 } = options;
    this.intensity = intensity;
    this.rotation = rotation;
    this.blur = blur;
    const studio = studios.get(panorama || "studio");
    this.panorama = studio ?? (panorama instanceof Texture ? panorama : Texture.fromFile(panorama!));
    this.name = this.panorama.name;
    const { source } = this.panorama;
    checkArgument(
      "file" in source || "bytes" in source || "pixels" in source || "generator" in source,
      "an environment needs a texture from a file or from pixels",
    );
    this.lighting = lightingFor(this.panorama, source);
    this.#owned = studio || panorama === this.panorama ? undefined : this.panorama;
  }

  /** Frees the textures that it made. Those of a texture that it was given go with that. */
  override dispose(): void {
    this.#owned?.dispose();
    super.dispose();
  }
}
