import { parseColor, type Rgba } from "../base/color.ts";
import { BacklotError, checkArgument } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import { checkChoice, checkKeys, quote, suggest } from "../base/names.ts";
import { checkLive } from "../base/resource.ts";
import { checkLimit, type Limits } from "../data/limits.ts";
import type { EnvironmentState, FrameRequest, ViewRequest } from "../data/view.ts";
import { Material } from "../material/material.ts";
import type { Texture } from "../material/texture.ts";
import type { Background } from "../plugin/host.ts";
import type { Setup } from "../plugin/set_up.ts";
import { Camera } from "../scene/camera.ts";
import type { Environment } from "../scene/environment.ts";
import { Scene } from "../scene/scene.ts";
import type { Workers } from "./workers.ts";
import type { ResourceMirror } from "./resource_mirror.ts";
import { SceneMirror } from "./scene_mirror.ts";

/** What JPEG holds. A longer strip would be very many tiles for its pixels. */
const LONGEST_SIDE = 65535;
const TRANSPARENT: Rgba = [0, 0, 0, 0];

/** What a frame shows, as of the moment that it was asked for. */
export type Snapshot = Pick<FrameRequest, "view" | "textureViews">;

function overWhite([red, green, blue, alpha]: Rgba): Rgba {
  const mix = (value: number): number => 1 + alpha * (value - 1);
  return [mix(red), mix(green), mix(blue), 1];
}

/** Describes views to the render Worker, sending first whatever has changed in their scenes. */
export class Views {
  readonly #workers: Workers;
  readonly #resources: ResourceMirror;
  readonly #backgrounds: ReadonlyMap<string, Background>;
  readonly #settings: Setup["settings"];
  readonly #scenes = new WeakMap<Scene, SceneMirror>();
  readonly #backgroundMaterials = new Map<Background, Material>();

  constructor(
    workers: Workers,
    resources: ResourceMirror,
    { backgrounds, settings }: Pick<Setup, "backgrounds" | "settings">,
  ) {
    this.#workers = workers;
    this.#resources = resources;
    this.#backgrounds = backgrounds;
    this.#settings = settings;
  }

  /** `opaque` is for a file without alpha, in which the background must be white for glass and edges too. */
  snapshot(
    scene: Scene,
    camera: Camera,
    size: Size,
    { opaque, time, limits, passes }: { opaque: boolean; time: number; limits: Limits; passes: readonly string[] },
  ): Snapshot {
    const resources = this.#resources;
    const synced = new Map<Scene, { mirror: SceneMirror; shows: Set<Texture>; background: Partial<ViewRequest> }>();
    const textureViews: Snapshot["textureViews"] = [];
    const started = new Set<Texture>();

    const describe = (scene: unknown, camera: unknown, size: Size): ViewRequest => {
      checkArgument(scene instanceof Scene && camera instanceof Camera, "rendering takes a Scene and then a Camera");
      this.#checkLook(scene, size, limits);
      const { mirror, shows, background } = synced.getOrInsertComputed(scene, () => {
        resources.beginFrame(limits, time);
        const mirror = this.#scenes.getOrInsertComputed(
          scene,
          () => new SceneMirror(scene, this.#workers.render.commands, resources),
        );
        mirror.sync(scene);
        return { mirror, background: this.#surroundings(scene), shows: resources.viewTextures };
      });
      for (const texture of shows) {
        if (started.has(texture) || !("camera" in texture.source)) continue;
        started.add(texture);
        const view = describe(texture.source.scene ?? scene, texture.source.camera, texture.source.size);
        textureViews.push({ texture: resources.texture(texture, true), view });
      }
      const { toneMapping, exposure, technique } = scene;
      const settings = structuredClone(scene.settings);
      const viewing = { camera, size, handleOf: (texture: Texture) => resources.texture(texture, false) };
      for (const [name, derive] of this.#settings) if (derive) settings[name] = derive(scene, passes, viewing);
      const lens = { cameraMatrix: camera.worldMatrix, lens: camera.lens, size };
      return {
        scene: mirror.handle,
        lights: mirror.lights,
        backgroundColor: TRANSPARENT,
        ...background,
        ...lens,
        toneMapping,
        exposure,
        technique,
        settings,
      };
    };

    const view = describe(scene, camera, size);
    if (opaque) view.backgroundColor = overWhite(view.backgroundColor);
    return { view, textureViews };
  }

  /** Starts loading an environment's lighting if that is still to do. */
  environment(environment: Environment, shown: boolean, needsSource = false): EnvironmentState {
    checkLive(environment);
    const { intensity, rotation, blur } = environment;
    const valid = intensity >= 0 && Number.isFinite(intensity + rotation) && blur >= 0 && blur <= 1;
    checkArgument(valid, "an environment needs an intensity from 0, a finite rotation and a blur from 0 to 1");
    const lighting = this.#resources.texture(environment.lighting, true);
    const source = shown || needsSource ? this.#resources.texture(environment.panorama, true) : undefined;
    return { lighting, source, panorama: shown ? source : undefined, intensity, rotation, blur };
  }

  #checkLook({ toneMapping, exposure, technique, settings }: Scene, size: Size, limits: Limits): void {
    const { toneMappings, techniques } = this.#workers.abilities.render;
    checkKeys("scene.settings", settings, [...this.#settings.keys()]);
    if (technique !== undefined) checkChoice("a technique", technique, techniques);
    if (!toneMappings.includes(toneMapping)) {
      checkArgument(
        false,
        `there is no tone mapping ${quote(toneMapping)}. ${suggest(String(toneMapping), toneMappings)}`,
      );
    }
    checkArgument(exposure >= 0 && exposure < Infinity, `exposure is a factor from 0 up, not ${exposure}`);
    if (Math.max(...size) > LONGEST_SIDE) {
      throw new BacklotError("LIMIT_EXCEEDED", `the picture is ${size.join("x")}; the limit is ${LONGEST_SIDE} a side`);
    }
    checkLimit(limits, "outputPixels", size[0] * size[1]);
  }

  #surroundings({ background, environment, technique = "raster" }: Scene): Partial<ViewRequest> {
    const named = typeof background === "string" ? this.#backgrounds.get(background) : undefined;
    const showsEnvironment = named?.showsEnvironment ?? false;
    const needsSource = this.#workers.abilities.render.addedTechniques.includes(technique);
    const state = {
      environment: environment ? this.environment(environment, showsEnvironment, needsSource) : undefined,
    };
    if (named) {
      checkArgument(environment || !showsEnvironment, `the background is ${quote(background)}, but the scene has none`);
      background = this.#backgroundMaterials.getOrInsertComputed(named, ({ shader }) => new Material(shader));
    }
    if (!(background instanceof Material)) return { ...state, backgroundColor: parseColor(background) };
    checkArgument(background.shader.data.kind === "screen", "a background's material needs a fragment shader alone");
    return { ...state, backgroundMaterial: this.#resources.material(background) };
  }
}
