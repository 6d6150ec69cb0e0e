// `build.ts schemas` generates this file.
// deno-fmt-ignore-file
import type { InlineArray, InMemory } from "./bytes.ts";

/** Scene description. */
export type SceneDescription = {
  $schema?: string;
  backlot: "scene";
  version?: 1;
  objects?: SceneObjects;
  /** Materials that objects share, by name. */
  materials?: Readonly<Record<string, SceneMaterial>>;
  /** In seconds; to the last key by default. */
  duration?: number;
  /** Which camera or shot shows from each time on. */
  cuts?: SceneCuts;
  /** Text, logos and shapes. A later one lies on top. */
  overlays?: ReadonlyArray<SceneOverlay>;
  /** A TTF, OTF or WOFF2 file. Of several, each character takes the first that has it. */
  font?: SceneFile | ReadonlyArray<SceneFile>;
  audio?: SceneFile | SceneTrack | ReadonlyArray<SceneFile | SceneTrack>;
  /** Settings of effects, as in the scene API. */
  settings?: Readonly<Record<string, unknown>>;
  /** in pixels; one number gives a square; several fill {size} (default 1024x1024) */
  size?: ReadonlyArray<number> | number;
  /** what it looks at, or a node to frame (default: the model's middle) */
  target?: ReadonlyArray<number> | string;
  /** vertical field of view; below 180, but for a fisheye */
  fov?: number;
  /** of the automatic camera, from +Z towards +X (usually 35) */
  azimuth?: number;
  /** of the automatic camera (usually 20) */
  elevation?: number;
  /** left clear on each side (usually 0.05) */
  margin?: number;
  /** use parallel rays */
  orthographic?: boolean;
  /** use one of the file's cameras */
  camera?: string | number;
  /** what lies behind; also a CSS gradient (default: transparent, or white in formats without alpha) */
  background?: SceneFile | string | ReadonlyArray<number> | SceneValueKeys;
  /** neutral, aces, agx or none */
  tonemap?: string;
  /** multiply all light */
  exposure?: number | SceneValueKeys;
  /** what draws the scene: raster (the default), or path for a photograph */
  engine?: string;
  /** move the camera: orbit, push-in, pull-back, crane, reveal, fly (to the `target`) or hold */
  move?: "orbit" | "push-in" | "pull-back" | "crane" | "reveal" | "fly" | "hold";
  /** how far it goes; below 0 it turns the other way (default 1, which is a quarter of an orbit) */
  moveAmount?: number;
  /** the seconds between which it moves (default: the whole film, or its cut) */
  moveSpan?: ReadonlyArray<number>;
  /** keep the model within these fractions of the frame, as to leave room for a title */
  frameArea?: ReadonlyArray<number>;
  /** for each frame, draw every joint that is not given from within its limits */
  randomJoints?: boolean;
  /** make each link an object, of the class of its name */
  linkObjects?: boolean;
  /** label a node with a line to it; may be repeated */
  callout?: ReadonlyArray<string> | string;
  /** draw the model's width, height and depth, in mm, cm, m, in or ft (default: whichever suits) */
  dimensions?: boolean | "mm" | "cm" | "m" | "in" | "ft";
  /** what the file's lengths are in, where it does not say */
  modelUnit?: "mm" | "cm" | "m" | "in" | "ft";
  /** move the parts apart; at 1 each is just clear of the others */
  explode?: number | SceneValueKeys;
  /** cut away a side, such as front, x or a direction, and cap what is solid */
  section?: "x" | "y" | "z" | "front" | "back" | "left" | "right" | "top" | "bottom" | ReadonlyArray<number>;
  /** how much is cut away (default 0.5) */
  sectionAt?: number | SceneValueKeys;
  /** of the cut faces (default: each part's own) */
  sectionColor?: string;
  /** rasterise N times as large and scale down, for the cleanest edges and highlights */
  supersample?: number;
  /** blur by depth, as a full-frame lens at f/N does */
  fStop?: number | SceneValueKeys;
  /** the depth that is sharp, or a node to keep sharp (default: the target, or the model's middle) */
  focus?: number | string | SceneValueKeys;
  /** blur motion over this part of a frame's time; 0.5 is usual in films */
  shutter?: number;
  /** studio (default), bright, soft, dramatic, jewellery, none, or a panorama */
  env?: "studio" | "bright" | "soft" | "dramatic" | "jewellery" | "none" | SceneFile;
  /** turn the environment */
  envRotation?: number | SceneValueKeys;
  /** turn the environment with the camera (default: a studio, in spins and at angles) */
  envFollow?: boolean;
  /** stand the model on a panorama's ground, which was photographed from this height (default 1.6, or more for a large model) */
  envGround?: boolean | number;
  /** scale the environment's light */
  envIntensity?: number | SceneValueKeys;
  /** blur the environment as a background */
  envBlur?: number | SceneValueKeys;
  /** let the model shadow itself (default: with --shadow, and for clay) */
  occlusion?: boolean;
  /** add a soft shadow on the ground, and let the model shadow itself */
  shadow?: boolean;
  /** how dark the ground's shadow is (default 0.8) */
  shadowStrength?: number;
  /** how far it spreads, from 0.1 to 3 (default 1) */
  shadowSoftness?: number;
  /** mirror the model in a glossy floor that fades out (default 0.35) */
  reflection?: boolean | number;
  /** make bright things glow */
  bloom?: boolean | number | SceneValueKeys;
  /** ink creases and outlines */
  edges?: boolean | number | SceneValueKeys;
  /** give every camera this K, in pixels of the `size` */
  intrinsics?: ReadonlyArray<number>;
  /** have the camera or the rig ride on a node */
  mount?: string;
  /** it looks along the node's Z, X or -Z (default: opencv on an optical frame, ros on another link, else gl) */
  mountAxes?: "opencv" | "ros" | "gl";
  /** expose for the light that there is, as a camera does (default: in a scatter that chooses its light) */
  autoExposure?: boolean;
  /** give colour a random noise, blur, white balance and compression */
  sensor?: boolean;
  /** scale noise, blur, whiteBalance, compression, depthNoise, depthSteps or depthHoles; may be repeated */
  sensorAmount?: SceneDescriptionSensorAmount;
  /** of the depth sensor; a longer one errs less (default 0.075 at a distance of about 1) */
  sensorBaseline?: number;
};

/** Scene objects. */
export type SceneObjects = ReadonlyArray<SceneObject>;

/** Scene object. */
export type SceneObject = ModelObject | BoxObject | PlaneObject | QuadObject | SphereObject | CylinderObject | ConeObject | TorusObject | MeshObject | LightObject | CameraObject | InputObject | ScatterObject | GroupObject;

/** Model object. */
export type ModelObject = {
  type: "model";
  file: SceneFile;
  name?: string;
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  /** Its class in datasets: its file's name by default. With null it gets no label. */
  class?: string | null;
  scene?: string | number;
  /** Which model of a zip. */
  entry?: string;
  /** Which of the file's axes is up. With "stated", it is turned only if the file itself says so. */
  up?: "y" | "-y" | "z" | "stated";
  variant?: string | number | SceneChoiceKeys;
  /** It plays, unless a time is given. */
  animation?: string | number | ScenePlaying | ReadonlyArray<ScenePlaying>;
  /** Holds the pose of this many seconds into the animation. */
  time?: number | SceneNumberKeys;
  /** A robot's, by name, in radians or metres. */
  joints?: Readonly<Record<string, number | SceneNumberKeys>>;
  trajectory?: SceneFile;
  /** Values and textures by MATERIAL.PROPERTY. */
  set?: Readonly<Record<string, SceneMaterialValue>> | ReadonlyArray<string>;
  /** Changes to its nodes, by name. */
  nodes?: Readonly<Record<string, SceneNodeEdit>>;
  hide?: ReadonlyArray<string>;
  only?: ReadonlyArray<string>;
  /** Labels and logos that are laid on it. */
  decals?: ReadonlyArray<SceneDecal>;
  /** True by default. */
  castShadow?: boolean;
};

/** A path, relative to the scene. */
export type SceneFile = string | URL | InMemory;

/** Scene vector. */
export type SceneVector = ReadonlyArray<number>;

/** Scene vector keys. */
export type SceneVectorKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | SceneVector | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene ease. */
export type SceneEase = "smooth" | "linear" | "step" | "ease" | "ease-in" | "ease-out" | "ease-in-out" | "sine-in" | "sine-out" | "sine-in-out" | "quad-in" | "quad-out" | "quad-in-out" | "cubic-in" | "cubic-out" | "cubic-in-out" | "quart-in" | "quart-out" | "quart-in-out" | "expo-in" | "expo-out" | "expo-in-out" | "circ-in" | "circ-out" | "circ-in-out" | "back-in" | "back-out" | "back-in-out" | "elastic-in" | "elastic-out" | "elastic-in-out" | "bounce-in" | "bounce-out" | "bounce-in-out" | ReadonlyArray<number>;

/** Scene scale keys. */
export type SceneScaleKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | number | SceneVector | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene rows. */
export type SceneRows = ReadonlyArray<number> | ReadonlyArray<ReadonlyArray<number>>;

/** Scene switch keys. */
export type SceneSwitchKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | boolean | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene choice keys. */
export type SceneChoiceKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | string | number | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene playing. */
export type ScenePlaying = {
  name: string | number;
  /** When it begins, in the scene's seconds. */
  start?: number;
  /** The time within the animation at which it begins. */
  from?: number;
  speed?: number;
  /** True by default. */
  loop?: boolean;
  /** The seconds in which it takes over from the one before. */
  fade?: number;
};

/** Scene number keys. */
export type SceneNumberKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene material value. */
export type SceneMaterialValue = string | number | boolean | ReadonlyArray<number> | SceneFile | SceneValueKeys | ScenePlacedTexture;

/** Scene value keys. */
export type SceneValueKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | string | number | boolean | ReadonlyArray<number> | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene placed texture. */
export type ScenePlacedTexture = {
  file: SceneFile;
  tiling?: number | ReadonlyArray<number>;
  offset?: ReadonlyArray<number>;
  /** The width of the picture in the world. It is then projected, and needs no coordinates. */
  size?: number;
  /** In degrees. */
  rotation?: number;
  /** Which set of coordinates it follows. */
  uv?: number;
  wrap?: "repeat" | "clamp" | "mirror";
  filter?: "linear" | "nearest";
};

/** Scene node edit. */
export type SceneNodeEdit = {
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  /** The weights of its morph targets: all of them, or some by name or index. */
  morphs?: ReadonlyArray<number> | SceneNumbersKeys | Readonly<Record<string, number | SceneNumberKeys>>;
  material?: SceneMaterial;
  /** True by default. */
  castShadow?: boolean;
};

/** Scene numbers keys. */
export type SceneNumbersKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | ReadonlyArray<number> | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Values by property, such as color and texture; or one of `materials`; or a preset. */
export type SceneMaterial = SceneFile | Readonly<Record<string, SceneMaterialValue>>;

/** Scene decal. */
export type SceneDecal = {
  file: SceneFile;
  /** The node that it lies on; any by default. */
  on?: string;
  from?: "front" | "back" | "left" | "right" | "top" | "bottom" | SceneVector;
  /** A point in line with its middle, in the object's own coordinates. */
  at?: SceneVector;
  /** The length of its longer side. */
  size?: number;
  /** In degrees, anticlockwise. */
  rotation?: number;
  material?: Readonly<Record<string, SceneMaterialValue>>;
};

/** Box object. */
export type BoxObject = {
  type: "box";
  name?: string;
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  /** Makes it an object of this class, for datasets. */
  class?: string;
  shader?: "Standard" | "Unlit";
  material?: SceneMaterial;
  /** Draws it many times. */
  instances?: SceneInstances;
  /** Labels and logos that are laid on it. */
  decals?: ReadonlyArray<SceneDecal>;
  /** True by default. */
  castShadow?: boolean;
  width?: number;
  height?: number;
  depth?: number;
};

/** Scene instances. */
export type SceneInstances = {
  positions?: SceneNumbers;
  /** Degrees about X, Y and Z. */
  rotations?: SceneNumbers;
  /** One or three numbers each. */
  scales?: SceneNumbers;
  /** A 4 by 4 matrix each, row by row, in place of those. */
  poses?: SceneNumbers;
  colors?: SceneNumbers;
};

/** Scene numbers. */
export type SceneNumbers = string | URL | InlineArray | SceneRows;

/** Plane object. */
export type PlaneObject = {
  type: "plane";
  name?: string;
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  /** Makes it an object of this class, for datasets. */
  class?: string;
  shader?: "Standard" | "Unlit";
  material?: SceneMaterial;
  /** Draws it many times. */
  instances?: SceneInstances;
  /** Labels and logos that are laid on it. */
  decals?: ReadonlyArray<SceneDecal>;
  /** True by default. */
  castShadow?: boolean;
  width?: number;
  depth?: number;
};

/** Quad object. */
export type QuadObject = {
  type: "quad";
  name?: string;
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  /** Makes it an object of this class, for datasets. */
  class?: string;
  shader?: "Standard" | "Unlit";
  material?: SceneMaterial;
  /** Draws it many times. */
  instances?: SceneInstances;
  /** Labels and logos that are laid on it. */
  decals?: ReadonlyArray<SceneDecal>;
  /** True by default. */
  castShadow?: boolean;
  width?: number;
  height?: number;
};

/** Sphere object. */
export type SphereObject = {
  type: "sphere";
  name?: string;
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  /** Makes it an object of this class, for datasets. */
  class?: string;
  shader?: "Standard" | "Unlit";
  material?: SceneMaterial;
  /** Draws it many times. */
  instances?: SceneInstances;
  /** Labels and logos that are laid on it. */
  decals?: ReadonlyArray<SceneDecal>;
  /** True by default. */
  castShadow?: boolean;
  radius?: number;
  segments?: number;
};

/** Cylinder object. */
export type CylinderObject = {
  type: "cylinder";
  name?: string;
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  /** Makes it an object of this class, for datasets. */
  class?: string;
  shader?: "Standard" | "Unlit";
  material?: SceneMaterial;
  /** Draws it many times. */
  instances?: SceneInstances;
  /** Labels and logos that are laid on it. */
  decals?: ReadonlyArray<SceneDecal>;
  /** True by default. */
  castShadow?: boolean;
  radius?: number;
  segments?: number;
  height?: number;
};

/** Cone object. */
export type ConeObject = {
  type: "cone";
  name?: string;
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  /** Makes it an object of this class, for datasets. */
  class?: string;
  shader?: "Standard" | "Unlit";
  material?: SceneMaterial;
  /** Draws it many times. */
  instances?: SceneInstances;
  /** Labels and logos that are laid on it. */
  decals?: ReadonlyArray<SceneDecal>;
  /** True by default. */
  castShadow?: boolean;
  radius?: number;
  segments?: number;
  height?: number;
};

/** Torus object. */
export type TorusObject = {
  type: "torus";
  name?: string;
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  /** Makes it an object of this class, for datasets. */
  class?: string;
  shader?: "Standard" | "Unlit";
  material?: SceneMaterial;
  /** Draws it many times. */
  instances?: SceneInstances;
  /** Labels and logos that are laid on it. */
  decals?: ReadonlyArray<SceneDecal>;
  /** True by default. */
  castShadow?: boolean;
  radius?: number;
  segments?: number;
  tube?: number;
};

/** Mesh object. */
export type MeshObject = {
  type: "mesh";
  name?: string;
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  /** Makes it an object of this class, for datasets. */
  class?: string;
  shader?: "Standard" | "Unlit";
  material?: SceneMaterial;
  /** Draws it many times. */
  instances?: SceneInstances;
  /** Labels and logos that are laid on it. */
  decals?: ReadonlyArray<SceneDecal>;
  /** True by default. */
  castShadow?: boolean;
  positions: SceneNumbers;
  /** Three for each triangle, or rows of four for quadrilaterals. */
  indices?: SceneNumbers;
  normals?: SceneNumbers;
  tangents?: SceneNumbers;
  /** From a picture's bottom left. */
  uvs?: SceneNumbers;
  uvs1?: SceneNumbers;
  /** Linear floats, or sRGB bytes. */
  colors?: SceneNumbers;
  topology?: "triangles" | "lines" | "points";
  /** Works out normals. Without any, it is shaded flat. */
  smooth?: boolean;
  /** For each morph target, how far it moves each vertex. */
  targets?: ReadonlyArray<SceneNumbers>;
  /** The weights of its morph targets: all of them, or some by name or index. */
  morphs?: ReadonlyArray<number> | SceneNumbersKeys | Readonly<Record<string, number | SceneNumberKeys>>;
};

/** Light object. */
export type LightObject = {
  type: "light";
  kind: "directional" | "point" | "spot" | "area";
  name?: string;
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  color?: string | ReadonlyArray<number> | SceneColorKeys;
  /** Lux for a directional light, an area light's luminance, otherwise candela. */
  intensity?: number | SceneAmountKeys;
  /** The diameter of a point or spot light, or the degrees that a directional one spans. */
  size?: number | SceneAmountKeys;
  /** Of an area light; 1 by default. */
  width?: number | SceneLengthKeys;
  height?: number | SceneLengthKeys;
  range?: number | SceneLengthKeys;
  innerAngle?: number | SceneAngleKeys;
  outerAngle?: number | SceneAngleKeys;
  /** True by default. */
  shadow?: boolean | SceneShadow;
};

/** Scene color keys. */
export type SceneColorKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | string | ReadonlyArray<number> | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene amount keys. */
export type SceneAmountKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene length keys. */
export type SceneLengthKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene angle keys. */
export type SceneAngleKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene shadow. */
export type SceneShadow = {
  softness?: number;
  resolution?: number;
};

/** Camera object. */
export type CameraObject = {
  type: "camera";
  name?: string;
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  /** Vertical, in degrees; 30 by default. */
  fov?: number | SceneFovKeys;
  /** Makes it orthographic: what the picture spans. */
  height?: number | SceneLengthKeys;
  near?: number | SceneLengthKeys;
  far?: number | SceneLengthKeys;
  /** OpenCV's intrinsics, in the pixels of the picture. */
  K?: SceneRows;
  /** With t, in place of a position and a rotation: from its group to the camera. */
  R?: SceneRows;
  t?: SceneRows;
  /** OpenCV's distortion. */
  dist?: SceneRows;
  projection?: "pinhole" | "fisheye" | "equirectangular";
};

/** Scene fov keys. */
export type SceneFovKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Input object. */
export type InputObject = {
  type: "input";
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  /** Scales the input so that its longest side is this long. */
  fit?: number;
  variant?: string | number | SceneChoiceKeys;
};

/** Scatter object. */
export type ScatterObject = {
  type: "scatter";
  name?: string;
  position?: SceneVector;
  rotation?: SceneVector;
  /** A folder of models, or a list of files and folders, relative to this file. */
  from: string | ReadonlyArray<string>;
  /** How many lie in a frame. */
  count?: number | ReadonlyArray<number>;
  /** The most copies of one model in a frame. */
  repeats?: number;
  /** Of each model's longest side. */
  size?: number | ReadonlyArray<number> | "own";
  up?: "y" | "-y" | "z";
  orientation?: "any" | "upright";
  material?: ScatterMaterial;
  /** Whose name is a model's class. */
  classFrom?: "file" | "folder";
  /** Further models, which get no labels. */
  distractors?: ScatterDistractors;
  area?: number | ReadonlyArray<number>;
  /** Above its position, from which they fall. By default, above everything. */
  height?: number;
  /** By default, shown unless something else is there. */
  floor?: "shown" | "hidden" | "none";
  floorMaterial?: ScatterFloorMaterial;
  lights?: ScatterLights;
  camera?: ScatterCamera;
  /** Films the models as they fall, are thrown, or lie at rest. */
  motion?: ScatterMotion;
};

/** Group object. */
export type GroupObject = {
  type: "group";
  name?: string;
  position?: SceneVector | SceneVectorKeys;
  /** Degrees about X, Y and Z, applied in the order Z, X, Y. */
  rotation?: SceneVector | SceneVectorKeys;
  /** A point, or the name of a node, to aim its -Z at in place of a rotation. */
  target?: SceneVector | SceneVectorKeys | string;
  scale?: number | SceneVector | SceneScaleKeys;
  /** Is added to its position. */
  move?: SceneVector | SceneVectorKeys;
  /** Degrees about its own axes, after its rotation. */
  turn?: SceneVector | SceneVectorKeys;
  /** A 4 by 4 matrix, row by row, which is applied after all the rest. */
  pose?: SceneRows;
  visible?: boolean | SceneSwitchKeys;
  objects?: SceneObjects;
};

/** Scene cuts. */
export type SceneCuts = ReadonlyArray<ReadonlyArray<number | string | number | SceneCut>>;

/** Scene cut. */
export type SceneCut = {
  /** The seconds in which it takes over; 0 by default. */
  fade?: number;
  /** Fades out to this colour and in again, in place of a cross-fade. */
  through?: string | ReadonlyArray<number>;
  variant?: string | number;
  /** Values and textures by MATERIAL.PROPERTY. */
  set?: Readonly<Record<string, SceneMaterialValue>> | ReadonlyArray<string>;
  /** Changes to its nodes, by name. */
  nodes?: Readonly<Record<string, SceneNodeEdit>>;
  hide?: ReadonlyArray<string>;
  only?: ReadonlyArray<string>;
  /** Lights and props that only this shot has. */
  objects?: SceneObjects;
  /** Settings of effects, as in the scene API. */
  settings?: Readonly<Record<string, unknown>>;
  /** what it looks at, or a node to frame (default: the model's middle) */
  target?: ReadonlyArray<number> | string;
  /** vertical field of view; below 180, but for a fisheye */
  fov?: number;
  /** of the automatic camera, from +Z towards +X (usually 35) */
  azimuth?: number;
  /** of the automatic camera (usually 20) */
  elevation?: number;
  /** left clear on each side (usually 0.05) */
  margin?: number;
  /** use parallel rays */
  orthographic?: boolean;
  /** use one of the file's cameras */
  camera?: string | number;
  /** what lies behind; also a CSS gradient (default: transparent, or white in formats without alpha) */
  background?: SceneFile | string | ReadonlyArray<number> | SceneValueKeys;
  /** neutral, aces, agx or none */
  tonemap?: string;
  /** multiply all light */
  exposure?: number | SceneValueKeys;
  /** what draws the scene: raster (the default), or path for a photograph */
  engine?: string;
  /** move the camera: orbit, push-in, pull-back, crane, reveal, fly (to the `target`) or hold */
  move?: "orbit" | "push-in" | "pull-back" | "crane" | "reveal" | "fly" | "hold";
  /** how far it goes; below 0 it turns the other way (default 1, which is a quarter of an orbit) */
  moveAmount?: number;
  /** the seconds between which it moves (default: the whole film, or its cut) */
  moveSpan?: ReadonlyArray<number>;
  /** keep the model within these fractions of the frame, as to leave room for a title */
  frameArea?: ReadonlyArray<number>;
  /** for each frame, draw every joint that is not given from within its limits */
  randomJoints?: boolean;
  /** make each link an object, of the class of its name */
  linkObjects?: boolean;
  /** label a node with a line to it; may be repeated */
  callout?: ReadonlyArray<string> | string;
  /** draw the model's width, height and depth, in mm, cm, m, in or ft (default: whichever suits) */
  dimensions?: boolean | "mm" | "cm" | "m" | "in" | "ft";
  /** what the file's lengths are in, where it does not say */
  modelUnit?: "mm" | "cm" | "m" | "in" | "ft";
  /** move the parts apart; at 1 each is just clear of the others */
  explode?: number | SceneValueKeys;
  /** cut away a side, such as front, x or a direction, and cap what is solid */
  section?: "x" | "y" | "z" | "front" | "back" | "left" | "right" | "top" | "bottom" | ReadonlyArray<number>;
  /** how much is cut away (default 0.5) */
  sectionAt?: number | SceneValueKeys;
  /** of the cut faces (default: each part's own) */
  sectionColor?: string;
  /** rasterise N times as large and scale down, for the cleanest edges and highlights */
  supersample?: number;
  /** blur by depth, as a full-frame lens at f/N does */
  fStop?: number | SceneValueKeys;
  /** the depth that is sharp, or a node to keep sharp (default: the target, or the model's middle) */
  focus?: number | string | SceneValueKeys;
  /** studio (default), bright, soft, dramatic, jewellery, none, or a panorama */
  env?: "studio" | "bright" | "soft" | "dramatic" | "jewellery" | "none" | SceneFile;
  /** turn the environment */
  envRotation?: number | SceneValueKeys;
  /** turn the environment with the camera (default: a studio, in spins and at angles) */
  envFollow?: boolean;
  /** stand the model on a panorama's ground, which was photographed from this height (default 1.6, or more for a large model) */
  envGround?: boolean | number;
  /** scale the environment's light */
  envIntensity?: number | SceneValueKeys;
  /** blur the environment as a background */
  envBlur?: number | SceneValueKeys;
  /** let the model shadow itself (default: with --shadow, and for clay) */
  occlusion?: boolean;
  /** add a soft shadow on the ground, and let the model shadow itself */
  shadow?: boolean;
  /** how dark the ground's shadow is (default 0.8) */
  shadowStrength?: number;
  /** how far it spreads, from 0.1 to 3 (default 1) */
  shadowSoftness?: number;
  /** mirror the model in a glossy floor that fades out (default 0.35) */
  reflection?: boolean | number;
  /** make bright things glow */
  bloom?: boolean | number | SceneValueKeys;
  /** ink creases and outlines */
  edges?: boolean | number | SceneValueKeys;
  /** give every camera this K, in pixels of the `size` */
  intrinsics?: ReadonlyArray<number>;
  /** have the camera or the rig ride on a node */
  mount?: string;
  /** it looks along the node's Z, X or -Z (default: opencv on an optical frame, ros on another link, else gl) */
  mountAxes?: "opencv" | "ros" | "gl";
  /** expose for the light that there is, as a camera does (default: in a scatter that chooses its light) */
  autoExposure?: boolean;
  /** give colour a random noise, blur, white balance and compression */
  sensor?: boolean;
  /** scale noise, blur, whiteBalance, compression, depthNoise, depthSteps or depthHoles; may be repeated */
  sensorAmount?: SceneCutSensorAmount;
  /** of the depth sensor; a longer one errs less (default 0.075 at a distance of about 1) */
  sensorBaseline?: number;
};

/** Scene overlay. */
export type SceneOverlay = SceneTextOverlay | SceneImageOverlay | SceneRectangleOverlay | SceneEllipseOverlay | SceneLineOverlay | SceneCalloutOverlay;

/** Scene text overlay. */
export type SceneTextOverlay = {
  type: "text";
  text: string;
  /** Which point of it is placed, by default at that side of the frame. */
  anchor?: "top-left" | "top" | "top-right" | "left" | "center" | "right" | "bottom-left" | "bottom" | "bottom-right";
  /** In fractions of the frame's width and height, from its top left. */
  position?: ReadonlyArray<number> | ScenePairKeys;
  /** Is added to its position, in fractions of the frame's shorter side. */
  offset?: ReadonlyArray<number> | ScenePairKeys;
  /** In degrees, anticlockwise. */
  rotation?: number | SceneNumberKeys;
  scale?: number | SceneZoomKeys;
  opacity?: number | SceneOpacityKeys;
  /** When it appears. */
  start?: number;
  /** When it is gone. */
  end?: number;
  /** The seconds in which it appears, and those in which it goes. */
  fade?: number;
  /** A TTF, OTF or WOFF2 file. Of several, each character takes the first that has it. */
  font?: SceneFile | ReadonlyArray<SceneFile>;
  /** The font's, as a fraction of the frame's shorter side. */
  size?: number;
  /** Of a variable font, such as the default one. */
  weight?: number;
  color?: string | ReadonlyArray<number> | SceneColorKeys;
  /** The colour of a box behind it. */
  background?: string | ReadonlyArray<number> | SceneColorKeys;
  /** The fraction of the frame's width at which it wraps. */
  width?: number;
  align?: "left" | "center" | "right";
  /** As a factor of its size; 1.2 by default. */
  lineHeight?: number;
  /** As a factor of its size. */
  letterSpacing?: number;
};

/** Scene pair keys. */
export type ScenePairKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | ReadonlyArray<number> | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene zoom keys. */
export type SceneZoomKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene opacity keys. */
export type SceneOpacityKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene image overlay. */
export type SceneImageOverlay = {
  type: "image";
  file: SceneFile;
  /** Which point of it is placed, by default at that side of the frame. */
  anchor?: "top-left" | "top" | "top-right" | "left" | "center" | "right" | "bottom-left" | "bottom" | "bottom-right";
  /** In fractions of the frame's width and height, from its top left. */
  position?: ReadonlyArray<number> | ScenePairKeys;
  /** Is added to its position, in fractions of the frame's shorter side. */
  offset?: ReadonlyArray<number> | ScenePairKeys;
  /** In degrees, anticlockwise. */
  rotation?: number | SceneNumberKeys;
  scale?: number | SceneZoomKeys;
  opacity?: number | SceneOpacityKeys;
  /** When it appears. */
  start?: number;
  /** When it is gone. */
  end?: number;
  /** The seconds in which it appears, and those in which it goes. */
  fade?: number;
  /** Its longer side, as a fraction of the frame's shorter one. */
  size?: number | SceneFractionKeys;
  /** As a fraction of the frame's. */
  width?: number | SceneFractionKeys;
  /** As a fraction of the frame's. */
  height?: number | SceneFractionKeys;
};

/** Scene fraction keys. */
export type SceneFractionKeys = {
  keys: ReadonlyArray<ReadonlyArray<number | SceneEase>>;
  /** How it goes from key to key; linear by default. */
  ease?: SceneEase;
  loop?: boolean | "mirror";
};

/** Scene rectangle overlay. */
export type SceneRectangleOverlay = {
  type: "rectangle";
  /** Which point of it is placed, by default at that side of the frame. */
  anchor?: "top-left" | "top" | "top-right" | "left" | "center" | "right" | "bottom-left" | "bottom" | "bottom-right";
  /** In fractions of the frame's width and height, from its top left. */
  position?: ReadonlyArray<number> | ScenePairKeys;
  /** Is added to its position, in fractions of the frame's shorter side. */
  offset?: ReadonlyArray<number> | ScenePairKeys;
  /** In degrees, anticlockwise. */
  rotation?: number | SceneNumberKeys;
  scale?: number | SceneZoomKeys;
  opacity?: number | SceneOpacityKeys;
  /** When it appears. */
  start?: number;
  /** When it is gone. */
  end?: number;
  /** The seconds in which it appears, and those in which it goes. */
  fade?: number;
  /** Its longer side, as a fraction of the frame's shorter one. */
  size?: number | SceneFractionKeys;
  /** As a fraction of the frame's. */
  width?: number | SceneFractionKeys;
  /** As a fraction of the frame's. */
  height?: number | SceneFractionKeys;
  color?: string | ReadonlyArray<number> | SceneColorKeys;
  /** Draws its outline alone, as thick as this fraction of the frame's shorter side. */
  stroke?: number;
  radius?: number;
};

/** Scene ellipse overlay. */
export type SceneEllipseOverlay = {
  type: "ellipse";
  /** Which point of it is placed, by default at that side of the frame. */
  anchor?: "top-left" | "top" | "top-right" | "left" | "center" | "right" | "bottom-left" | "bottom" | "bottom-right";
  /** In fractions of the frame's width and height, from its top left. */
  position?: ReadonlyArray<number> | ScenePairKeys;
  /** Is added to its position, in fractions of the frame's shorter side. */
  offset?: ReadonlyArray<number> | ScenePairKeys;
  /** In degrees, anticlockwise. */
  rotation?: number | SceneNumberKeys;
  scale?: number | SceneZoomKeys;
  opacity?: number | SceneOpacityKeys;
  /** When it appears. */
  start?: number;
  /** When it is gone. */
  end?: number;
  /** The seconds in which it appears, and those in which it goes. */
  fade?: number;
  /** Its longer side, as a fraction of the frame's shorter one. */
  size?: number | SceneFractionKeys;
  /** As a fraction of the frame's. */
  width?: number | SceneFractionKeys;
  /** As a fraction of the frame's. */
  height?: number | SceneFractionKeys;
  color?: string | ReadonlyArray<number> | SceneColorKeys;
  /** Draws its outline alone, as thick as this fraction of the frame's shorter side. */
  stroke?: number;
};

/** Scene line overlay. */
export type SceneLineOverlay = {
  type: "line";
  from: ReadonlyArray<number> | ScenePairKeys;
  to: ReadonlyArray<number> | ScenePairKeys;
  color?: string | ReadonlyArray<number> | SceneColorKeys;
  stroke?: number;
  opacity?: number | SceneOpacityKeys;
  /** When it appears. */
  start?: number;
  /** When it is gone. */
  end?: number;
  /** The seconds in which it appears, and those in which it goes. */
  fade?: number;
};

/** Scene callout overlay. */
export type SceneCalloutOverlay = {
  type: "callout";
  node: string;
  /** The node's name by default. */
  text?: string;
  /** From the node to the text, in fractions of the frame's shorter side. */
  offset?: ReadonlyArray<number> | ScenePairKeys;
  /** A TTF, OTF or WOFF2 file. Of several, each character takes the first that has it. */
  font?: SceneFile | ReadonlyArray<SceneFile>;
  /** The font's, as a fraction of the frame's shorter side. */
  size?: number;
  /** Of a variable font, such as the default one. */
  weight?: number;
  color?: string | ReadonlyArray<number> | SceneColorKeys;
  /** The colour of a box behind it. */
  background?: string | ReadonlyArray<number> | SceneColorKeys;
  opacity?: number | SceneOpacityKeys;
  /** When it appears. */
  start?: number;
  /** When it is gone. */
  end?: number;
  /** The seconds in which it appears, and those in which it goes. */
  fade?: number;
};

/** Scene track. */
export type SceneTrack = {
  file: SceneFile;
  /** When it begins, in the film. */
  start?: number;
  /** How much of its own beginning is left out. */
  from?: number;
  /** When it stops, in the film. */
  end?: number;
  loop?: boolean;
  /** A factor of its amplitude. */
  volume?: number;
  fadeIn?: number;
  fadeOut?: number;
};

/** scale noise, blur, whiteBalance, compression, depthNoise, depthSteps or depthHoles; may be repeated */
export type SceneDescriptionSensorAmount = {
  noise?: number;
  blur?: number;
  whiteBalance?: number;
  compression?: number;
  depthNoise?: number;
  depthSteps?: number;
  depthHoles?: number;
};

/** Scatter material. */
export type ScatterMaterial = {
  color?: string | ReadonlyArray<string> | ScatterMaterialColor;
  roughness?: number | ReadonlyArray<number>;
  metallic?: number | ReadonlyArray<number>;
  /** A folder or a list of pictures to pick from, or "none". */
  textures?: string | ReadonlyArray<string>;
  /** How often a picked texture repeats. */
  tiling?: number | ReadonlyArray<number>;
  /** How often any of this applies; 1 by default. */
  chance?: number;
};

/** Further models, which get no labels. */
export type ScatterDistractors = {
  /** A folder of models, or a list of files and folders, relative to this file. */
  from: string | ReadonlyArray<string>;
  /** How many lie in a frame. */
  count?: number | ReadonlyArray<number>;
  /** The most copies of one model in a frame. */
  repeats?: number;
  /** Of each model's longest side. */
  size?: number | ReadonlyArray<number> | "own";
  up?: "y" | "-y" | "z";
  orientation?: "any" | "upright";
  material?: ScatterDistractorsMaterial;
};

/** Scatter floor material. */
export type ScatterFloorMaterial = {
  color?: string | ReadonlyArray<string> | ScatterFloorMaterialColor;
  roughness?: number | ReadonlyArray<number>;
  metallic?: number | ReadonlyArray<number>;
  /** A folder or a list of pictures to pick from, or "none". */
  textures?: string | ReadonlyArray<string>;
  /** How often a picked texture repeats. */
  tiling?: number | ReadonlyArray<number>;
  /** How often any of this applies; 1 by default. */
  chance?: number;
};

/** Scatter lights. */
export type ScatterLights = {
  count?: number | ReadonlyArray<number>;
  kind?: "directional" | "point" | "spot";
  azimuth?: number | ReadonlyArray<number>;
  elevation?: number | ReadonlyArray<number>;
  distance?: number | ReadonlyArray<number>;
  /** Lux at the objects, from all these lights together. */
  intensity?: number | ReadonlyArray<number>;
  /** The degrees that each spans, which soften its shadows. */
  size?: number | ReadonlyArray<number>;
  color?: string | ReadonlyArray<string> | ScatterLightsColor;
};

/** Scatter camera. */
export type ScatterCamera = {
  azimuth?: number | ReadonlyArray<number>;
  elevation?: number | ReadonlyArray<number>;
  /** From what it aims at. By default it just holds the objects. */
  distance?: number | ReadonlyArray<number>;
  fov?: number | ReadonlyArray<number>;
  roll?: number | ReadonlyArray<number>;
  /** Degrees a second that it goes round, while a motion plays. */
  orbit?: number | ReadonlyArray<number>;
  /** How far its aim strays, as a part of the objects' extent. */
  jitter?: number;
};

/** Films the models as they fall, are thrown, or lie at rest. */
export type ScatterMotion = {
  type: "fall" | "throw" | "rest";
  /** Of each clip; 2 by default, or at rest the whole film. */
  seconds?: number;
  /** From which each starts, above the scatter's own height. */
  height?: number | ReadonlyArray<number>;
  /** At its start: downwards, or for a throw towards the middle. */
  speed?: number | ReadonlyArray<number>;
  /** At its start, in radians a second. */
  spin?: number | ReadonlyArray<number>;
  /** The part of its speed that each keeps when it hits the ground. */
  bounce?: number | ReadonlyArray<number>;
  /** 9.81 by default, or 9810 for models of over 10 units. */
  gravity?: number;
};

/** scale noise, blur, whiteBalance, compression, depthNoise, depthSteps or depthHoles; may be repeated */
export type SceneCutSensorAmount = {
  noise?: number;
  blur?: number;
  whiteBalance?: number;
  compression?: number;
  depthNoise?: number;
  depthSteps?: number;
  depthHoles?: number;
};

/** Scatter material color. */
export type ScatterMaterialColor = {
  hue?: number | ReadonlyArray<number>;
  saturation?: number | ReadonlyArray<number>;
  value?: number | ReadonlyArray<number>;
};

/** Scatter distractors material. */
export type ScatterDistractorsMaterial = {
  color?: string | ReadonlyArray<string> | ScatterDistractorsMaterialColor;
  roughness?: number | ReadonlyArray<number>;
  metallic?: number | ReadonlyArray<number>;
  /** A folder or a list of pictures to pick from, or "none". */
  textures?: string | ReadonlyArray<string>;
  /** How often a picked texture repeats. */
  tiling?: number | ReadonlyArray<number>;
  /** How often any of this applies; 1 by default. */
  chance?: number;
};

/** Scatter floor material color. */
export type ScatterFloorMaterialColor = {
  hue?: number | ReadonlyArray<number>;
  saturation?: number | ReadonlyArray<number>;
  value?: number | ReadonlyArray<number>;
};

/** Scatter lights color. */
export type ScatterLightsColor = {
  hue?: number | ReadonlyArray<number>;
  saturation?: number | ReadonlyArray<number>;
  value?: number | ReadonlyArray<number>;
};

/** Scatter distractors material color. */
export type ScatterDistractorsMaterialColor = {
  hue?: number | ReadonlyArray<number>;
  saturation?: number | ReadonlyArray<number>;
  value?: number | ReadonlyArray<number>;
};
