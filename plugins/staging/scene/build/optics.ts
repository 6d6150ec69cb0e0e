// Builds a scene's lights and cameras.
import { Camera, invalid, Light, Node, type OpenCvCamera, parseColor } from "../../../../plugin.ts";
import type { CameraObject, LightObject } from "../file/schema.ts";
import { valueAt } from "../keys/keys.ts";
import type { Actor } from "./actor.ts";
import { place } from "./labels.ts";

const USUAL_FOV = 30;
const UNTURNED = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

export function buildLight(actor: Actor, object: LightObject): void {
  const {
    kind,
    name,
    shadow = true,
    color = "white",
    intensity = 1,
    range = Infinity,
    innerAngle = 0,
    outerAngle = 45,
    size = 0,
    width = 1,
    height = 1,
  } = object;
  const light = new Light(kind, { name, shadow });
  // An ease may overshoot.
  const within = (value: typeof intensity, time: number, least: number, most = Infinity): number =>
    Math.max(least, Math.min(most, valueAt(value, time)));
  actor.motion.follow([color, intensity, range, innerAngle, outerAngle, size, width, height], (time) => {
    light.size = within(size, time, 0);
    light.width = within(width, time, Number.MIN_VALUE);
    light.height = within(height, time, Number.MIN_VALUE);
    light.color = parseColor(valueAt(color, time, "color")).slice(0, 3);
    light.intensity = within(intensity, time, 0);
    light.range = within(range, time, Number.MIN_VALUE);
    light.innerAngle = within(innerAngle, time, 0, 90);
    light.outerAngle = within(outerAngle, time, 1e-3, 90);
  });
  place(actor, light, object);
}

/** With R and t, it stands within a node that takes its placement. */
function calibrated({ name, K, R, t, dist, projection }: CameraObject): [Camera, Node] {
  const given = { K: K ?? UNTURNED, R: R ?? UNTURNED, t: t ?? [0, 0, 0], dist, projection } as OpenCvCamera;
  const camera = Object.assign(Camera.fromOpenCV(given), { name: name ?? "" });
  if (R || t) return [camera, new Node({ name }).add(camera).parent!];
  camera.rotation = [0, 0, 0, 1];
  return [camera, camera];
}

export function buildCamera(actor: Actor, object: CameraObject): void {
  const { name, fov, height, near, far, K, R, t, dist, projection } = object;
  const lenses = Object.entries({ fov, height, K }).filter(([, value]) => value !== undefined).map(([key]) =>
    `"${key}"`
  );
  if (lenses.length > 1) invalid(`it has both a ${lenses[0]} and a ${lenses[1]}`);
  const isCalibrated = K !== undefined || projection === "equirectangular";
  if (!isCalibrated && (R || t || dist || projection)) invalid('"R", "t", "dist" and "projection" need a "K"');
  const [camera, node] = isCalibrated ? calibrated(object) : Array(2).fill(new Camera({ name })) as Camera[];
  actor.motion.follow([fov, height, near, far], (time) => {
    const planes = { near: valueAt(near, time), far: valueAt(far, time) };
    if (isCalibrated) camera.lens = { ...camera.lens, ...planes };
    else if (height) camera.lens = { type: "orthographic", height: valueAt(height, time), ...planes };
    else camera.lens = { type: "perspective", fov: valueAt(fov, time) ?? USUAL_FOV, ...planes };
  });
  actor.cameras.push(camera);
  place(actor, node, object);
}
