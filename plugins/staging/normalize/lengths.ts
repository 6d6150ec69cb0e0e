// Scales what a model measures in the world's units, and which its transform therefore does not reach.
import { type Camera, Light, type Material, type Shot } from "../../../plugin.ts";

/** Scales something's present values, and gives what restores them. */
type Scaling = (scale: number) => () => void;

const ATTENUATION = "_AttenuationDistance";

const ofLight = (light: Light): Scaling => (scale) => {
  const { intensity, range, size } = light;
  Object.assign(light, { intensity: intensity * scale ** 2, range: range * scale, size: size * scale });
  return () => Object.assign(light, { intensity, range, size });
};

const ofCamera = (camera: Camera): Scaling => (scale) => {
  const { lens } = camera;
  const lengths = Object.entries(lens).filter(([key, value]) => ["near", "far", "height"].includes(key) && value);
  camera.lens = { ...lens, ...Object.fromEntries(lengths.map(([key, value]) => [key, scale * (value as number)])) };
  return () => camera.lens = lens;
};

const ofGlass = (material: Material): Scaling => (scale) => {
  const distance = material.getFloat(ATTENUATION);
  material.setFloat(ATTENUATION, distance * scale);
  return () => material.setFloat(ATTENUATION, distance);
};

/** The materials that absorb over a distance. One that is not the model's own may serve other shots, so it is copied. */
function glassOf({ model, use }: Shot): Material[] {
  const own = new Set(model.materials);
  const glass = new Map<Material, Material>();
  const absorbs = (material: Material): boolean =>
    material.hasProperty(ATTENUATION) && material.getFloat(ATTENUATION) > 0;
  const take = (material: Material): Material => own.has(material) ? material : use(material.clone());
  for (const node of model.walk().filter(({ parts }) => parts.some(({ material }) => absorbs(material)))) {
    node.parts = node.parts.map(({ mesh, material }) => (
      { mesh, material: absorbs(material) ? glass.getOrInsertComputed(material, take) : material }
    ));
  }
  return [...glass.values()];
}

export function scaleLengths(shot: Shot, scale: number): void {
  const { model } = shot;
  const lights = model.walk().filter((node) => node instanceof Light).filter(({ type }) =>
    type === "point" || type === "spot"
  );
  const scalings = [...lights.map(ofLight), ...model.cameras.map(ofCamera), ...glassOf(shot).map(ofGlass)];
  const apply = (): (() => void)[] => scalings.map((scaling) => scaling(scale));
  let restores = apply();
  // An animation may set any of them in the file's units, so each pose starts from those.
  const pose = model.pose.bind(model);
  model.pose = (...moment) => {
    for (const restore of restores) restore();
    pose(...moment);
    restores = apply();
    return model;
  };
}
