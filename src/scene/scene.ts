import type { Color } from "../base/color.ts";
import { checkKeys } from "../base/names.ts";
import type { Material } from "../material/material.ts";
import { Environment } from "./environment.ts";
import { Node } from "./node.ts";

/** What a scene starts as. Its fields are those of `Scene`. */
export type SceneOptions = Partial<
  Pick<Scene, "name" | "background" | "environment" | "toneMapping" | "exposure" | "technique" | "settings">
>;

/**
 * The top node of what is drawn, with its surroundings and its look.
 *
 * ```ts
 * const scene = new Scene({ background: "#202428", exposure: 1.2 });
 * ```
 */
export class Scene extends Node {
  /**
   * `"transparent"` (the default), `"environment"`, a colour, or a material whose shader covers the picture.
   * A colour is never tone-mapped. Formats without alpha show transparency as white.
   */
  background: Color | Material;
  /** What lights it from all around: the built-in studio by default, or null for its lights alone. */
  environment: Environment | null;
  /** `"neutral"` (Khronos PBR Neutral, the default), `"aces"`, `"agx"`, `"none"`, or one that a plugin adds. */
  toneMapping: string;
  /** Multiplies all light before tone mapping; 1 by default. */
  exposure: number;
  /** The way in which it is drawn: `"raster"`, or one that a plugin adds. The renderer's default unless it is set. */
  technique: string | undefined;
  /** Plain data for plugins' passes, each under a name that a plugin declared. They read it as `view.settings`. */
  settings: Record<string, unknown>;

  /** Makes an empty scene. */
  constructor(options: SceneOptions = {}) {
    checkKeys("a Scene", options, [
      "name",
      "background",
      "environment",
      "toneMapping",
      "exposure",
      "technique",
      "settings",
    ]);
    super({ name: options.name });
    this.background = options.background ?? "transparent";
    this.environment = options.environment === undefined ? new Environment() : options.environment;
    this.toneMapping = options.toneMapping ?? "neutral";
    this.exposure = options.exposure ?? 1;
    this.technique = options.technique;
    this.settings = { ...options.settings };
  }
}
