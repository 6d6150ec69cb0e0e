import type { Rgba } from "../base/color.ts";
import type { Matrix, Size, Vec3 } from "../base/math.ts";

/** A camera's projection. `near` and `far` default to whatever holds the whole scene. */
export type Lens =
  & { near?: number; far?: number }
  & (
    /** `fov` is vertical, in degrees. A picture narrower than `aspect` sees more above and below, not less beside. */
    | { type: "perspective"; fov: number; aspect?: number }
    /** `height` is what the picture spans, in scene units. */
    | { type: "orthographic"; height: number; aspect?: number }
    /**
     * OpenCV's intrinsics, in pixels: (0, 0) is the centre of the top left pixel. `dist` is k1, k2, p1, p2, k3, k4, k5 and
     * k6 for a pinhole and k1 to k4 for a fisheye, or the first of those.
     */
    | {
      type: "pinhole" | "fisheye";
      fx: number;
      fy: number;
      cx: number;
      cy: number;
      skew?: number;
      dist?: readonly number[];
    }
    /** All around: longitude across, and latitude down. */
    | { type: "equirectangular" }
  );

/** A camera with its projection worked out. */
export interface Viewpoint {
  /** In the world. */
  readonly position: Vec3;
  /** From the world to the camera's space, in which it looks along -Z. */
  readonly view: Matrix;
  /** From the camera's space to clip space. Depth is reversed: 1 at the near plane, 0 at the far one. */
  readonly projection: Matrix;
  /** Whether its rays are parallel. */
  readonly orthographic: boolean;
}

/** How a light's shadow is made. */
export interface ShadowSettings {
  /** The radius of its blur, in texels of the shadow map; 4 by default. */
  softness: number;
  /** The side of the shadow map, in texels; 2048 by default, 1024 for a point light, and 512 for one with a size. */
  resolution: number;
}

/** The shape of a light. */
export type LightType = "directional" | "point" | "spot" | "area";

/** A light as one frame sees it, in world space. */
export interface LightState {
  /** Its shape. */
  type: LightType;
  /** Where it is. */
  position: Vec3;
  /** The unit vector that it shines along. */
  direction: Vec3;
  /** Linear colour times intensity. */
  radiance: Vec3;
  /** The distance at which it has faded to nothing, or Infinity. */
  range: number;
  /** From the axis to where a spot begins to fade, in degrees. */
  innerAngle: number;
  /** From the axis to where a spot ends, in degrees. */
  outerAngle: number;
  /** Of a point or spot light's bulb. For a directional one, the tangent of half the angle that it spans. */
  radius: number;
  /** Of an area light, in the world: half of its width and half of its height, whose cross product is its back. */
  halfSides?: [Vec3, Vec3];
  /** Present if it casts shadows. */
  shadow?: ShadowSettings;
}

/** The surroundings as one frame sees them. Its textures are handles, for `PassContext.texture`. */
export interface EnvironmentState {
  /** What the `"environment"` generator made of the panorama. */
  lighting: number;
  /** The panorama itself, when it is shown behind the scene. */
  panorama?: number;
  /** The panorama itself, when it is shown or a plugin's technique draws. */
  source?: number;
  /** Scales its light. */
  intensity: number;
  /** About +Y, in degrees. */
  rotation: number;
  /** How blurred it is as a background, from 0 to 1. */
  blur: number;
}

/** The axes of the normal pass. `camera` has +Y up and +Z towards the viewer; `opencv` has +Y down and +Z away. */
export type NormalSpace = "world" | "camera" | "opencv";

/** One camera's view of one scene, as the caller describes it to the render Worker. */
export interface ViewRequest {
  scene: number;
  size: Size;
  cameraMatrix: Matrix;
  lens: Lens;
  lights: LightState[];
  environment?: EnvironmentState;
  /** Linear. It lies behind `backgroundMaterial`. */
  backgroundColor: Rgba;
  backgroundMaterial?: number;
  toneMapping: string;
  exposure: number;
  technique?: string;
  /** The first and the last of the ids to draw, if not all. */
  ids?: readonly [number, number];
  settings: Readonly<Record<string, unknown>>;
}

/** One output of a frame. `display` has linear colour encoded as sRGB, for a format that holds nothing else. */
export interface PictureRequest {
  output: string;
  display?: boolean;
}

/** One of the moments that an open shutter sees of a frame. They come in order, and only the last one's picture is kept. */
export interface Pose {
  /** Counts from 0. */
  index: number;
  /** How many there are. */
  count: number;
}

export interface FrameRequest {
  view: ViewRequest;
  /** Views that materials show as textures, each after those that it shows in turn. */
  textureViews: { texture: number; view: ViewRequest }[];
  /** What to publish, in the order of the slot's attachments. */
  pictures: PictureRequest[];
  /** Whether colour is wanted with more than eight bits. */
  deep: boolean;
  antialias: boolean;
  /** The longest side that is drawn at once, if the user chose one. */
  tile?: number;
  /** For a window: it goes to the presenter, and leaves out what has not arrived. */
  live?: boolean;
  pose?: Pose;
  /** Shared with the caller, who sets it to 1 when the frame is no longer wanted. */
  aborted?: Int32Array;
  normalSpace: NormalSpace;
  time: number;
  frame: number;
  fps: number;
}

/** The frames that flow leads to. */
export const NEIGHBOURS: readonly Neighbour[] = ["next", "previous"];
/** A frame that flow leads to. */
export type Neighbour = "next" | "previous";

export const DEFAULT_SIZE: Size = [1024, 1024];
