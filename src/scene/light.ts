import { type Color, parseColor } from "../base/color.ts";
import { checkArgument } from "../base/errors.ts";
import { isMirrored, type Matrix, RADIANS_PER_DEGREE, toVec3, type Vec3, vec3 } from "../base/math.ts";
import { checkChoice, checkKeys, quote } from "../base/names.ts";
import type { LightState, LightType, ShadowSettings } from "../data/view.ts";
import { Node, type NodeOptions, PLACEMENT_OPTIONS } from "./node.ts";

/** What a light starts as. Its fields are those of `Light`. */
export interface LightOptions
  extends
    Pick<NodeOptions, "name" | "position" | "rotation" | "target" | "visible">,
    Partial<Pick<Light, "color" | "intensity" | "range" | "innerAngle" | "outerAngle" | "shadow">>,
    Partial<Pick<Light, "size" | "width" | "height">> {}

const LIGHT_TYPES = ["directional", "point", "spot", "area"];

/**
 * A light that shines along its -Z, in glTF's units: an intensity of π shows a white matte surface as white, from a
 * directional light or from one unit away.
 *
 * ```ts
 * const sun = new Light("directional", { position: [1, 2, 1], target: [0, 0, 0], intensity: 3, shadow: true });
 * ```
 */
export class Light extends Node {
  /** Its shape. */
  readonly type: LightType;
  /** White by default. */
  color: Color;
  /** Lux for a directional light, an area light's luminance, and otherwise candela; 1 by default. */
  intensity: number;
  /** Where a point or spot light has faded to nothing; never by default. */
  range: number;
  /** From a spot's axis to where it begins to fade, in degrees; 0 by default. */
  innerAngle: number;
  /** From a spot's axis to where it ends, in degrees; 45 by default. */
  outerAngle: number;
  /** The diameter of a point or spot light, or the degrees that a directional one spans; 0 by default. */
  size: number;
  /** Of an area light, along its X; 1 by default. */
  width: number;
  /** Of an area light, along its Y; 1 by default. */
  height: number;
  /** Whether and how it casts shadows; false by default. */
  shadow: boolean | Partial<ShadowSettings>;

  /** Makes a light with no parent. */
  constructor(type: LightType, options: LightOptions = {}) {
    checkKeys("a Light", options, [
      ...PLACEMENT_OPTIONS,
      "visible",
      "color",
      "intensity",
      "range",
      "innerAngle",
      "outerAngle",
      "size",
      "width",
      "height",
      "shadow",
    ]);
    const { name, position, rotation, target, visible } = options;
    super({ name, position, rotation, target, visible });
    checkChoice("a type of light", type, LIGHT_TYPES);
    this.type = type;
    this.color = options.color ?? [1, 1, 1];
    this.intensity = options.intensity ?? 1;
    this.range = options.range ?? Infinity;
    this.innerAngle = options.innerAngle ?? 0;
    this.outerAngle = options.outerAngle ?? 45;
    this.size = options.size ?? 0;
    this.width = options.width ?? 1;
    this.height = options.height ?? 1;
    this.shadow = options.shadow ?? false;
    lightState(this); // Refuses wrong values at the caller's line.
  }
}

/** A mirrored node must still shine along its -Z. */
function halfSidesOf({ width, height }: Light, matrix: Matrix): [Vec3, Vec3] {
  const along = (axis: number, length: number): Vec3 =>
    toVec3(vec3.scale([], matrix.slice(4 * axis, 4 * axis + 3), length / 2));
  return [along(0, isMirrored(matrix) ? -width : width), along(1, height)];
}

export function lightState(light: Light): LightState {
  const { type, intensity, range, innerAngle, outerAngle, size, width, height, worldMatrix } = light;
  const check = (valid: boolean, need: string): void =>
    checkArgument(valid, `light ${quote(light.name || type)} needs ${need}`);
  check(Number.isFinite(intensity) && range > 0, "a finite intensity and a range above 0");
  check(
    type !== "spot" || (innerAngle >= 0 && outerAngle > 0 && outerAngle < 90.001),
    "angles between 0 and 90 degrees",
  );
  check(size >= 0 && size < (type === "directional" ? 90 : Infinity), "a finite size from 0, and below 90 degrees");
  check(width > 0 && height > 0 && width + height < Infinity, "a finite width and height above 0");
  const usual = type === "area" || size > 0 ? 512 : type === "point" ? 1024 : 2048;
  const { softness = 4, resolution = usual } = typeof light.shadow === "object" ? light.shadow : {};
  check(
    softness >= 0 && softness < Infinity && Number.isInteger(resolution) && resolution >= 16,
    "a finite shadow softness from 0 and a resolution from 16",
  );
  const [red, green, blue] = parseColor(light.color);
  return {
    type,
    position: light.worldPosition,
    direction: toVec3(vec3.normalize([0, 0, 0], [-worldMatrix[8], -worldMatrix[9], -worldMatrix[10]])),
    radiance: [red * intensity, green * intensity, blue * intensity],
    range,
    innerAngle,
    outerAngle,
    radius: type === "directional" ? Math.tan(size / 2 * RADIANS_PER_DEGREE) : type === "area" ? 0 : size / 2,
    halfSides: type === "area" ? halfSidesOf(light, worldMatrix) : undefined,
    shadow: light.shadow ? { softness, resolution } : undefined,
  };
}
