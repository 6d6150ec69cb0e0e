// Has a shot show another arrangement in each frame.
import { invalid, type JobValues, Light, type Node, type Shot } from "../../../../plugin.ts";
import { Arranger } from "./arranger.ts";
import { randomCamera } from "./camera.ts";
import { checkJob, checkTraceable } from "./checks.ts";
import { addLights } from "./lights.ts";
import { Painter } from "./looks.ts";
import { FLOOR_COLOR, type Plan } from "./plan.ts";
import type { MaterialRanges } from "./schema.ts";

/** How many times wider than the area the floor is, so that it fills the picture. */
const FLOOR_SPAN = 16;
const STUDIO_INTENSITY = 0.5;
const USUAL_FLOOR: MaterialRanges = { color: { saturation: [0, 0.3], value: [0.3, 0.7] }, roughness: [0.5, 1] };

/** The usual studio is meant to be the only light, and would wash the shadows out. */
function dimStudio({ scene }: Shot, { env, envIntensity }: JobValues): void {
  if (!scene.environment || env !== undefined || envIntensity !== undefined) return;
  scene.environment.intensity = STUDIO_INTENSITY;
}

/** Gives what paints the floor, unless the job's edits have done so. */
function layFloor({ use }: Shot, floor: Node, plan: Plan, { ground }: Arranger): Painter | undefined {
  floor.visible = ground.floor && plan.floor !== "hidden";
  const side = 2 * Math.max(...ground.area, 1);
  const span = Math.max(FLOOR_SPAN, 2 * Math.max(...ground.reach) / side);
  floor.scale = span * side * plan.unit;
  const { material } = floor;
  const isPlain = material?.name === "floor" && !material.getTexture("_MainTex") &&
    String(material.getColor("_Color")) === String(FLOOR_COLOR);
  const ranges = plan.floorMaterial ?? (isPlain ? USUAL_FLOOR : undefined);
  return ranges && use(new Painter(ranges, plan.textures.at(-1)!, span));
}

export async function dressScatter(shot: Shot, job: JobValues, [node, another]: Node[]): Promise<void> {
  if (another) invalid("both it and the stage have a scatter, and a shot may have one");
  const scales = [0, 4, 8].map((at) => Math.hypot(...node.worldMatrix.slice(at, at + 3)));
  if (!(Math.min(...scales) > 0.9999 * Math.max(...scales))) {
    invalid("its scatter is stretched, and so cannot be posed");
  }
  const plan = node.extras!.scatter as Plan;
  const { kinds } = plan;
  const { scene } = shot;
  const floor = node.children[kinds.length];
  const isClutter = !shot.model.walk().some((each) => each === node);
  const hasCamera = !isClutter || plan.camera !== undefined;
  checkJob(shot, job, hasCamera);
  const arranger = new Arranger(shot, node);
  if (job.engine === "path") checkTraceable(arranger.copies.flat());
  await arranger.survey(isClutter ? shot.model : undefined);

  const painters = kinds.map(({ material }, kind) => material && shot.use(new Painter(material, plan.textures[kind])));
  const floorPainter = layFloor(shot, floor, plan, arranger);
  const hasFloor = floor.visible;
  const isLit = scene.walk().some((each) => each instanceof Light);
  const setLights = addLights(node, plan.lights ?? (isLit ? { count: 0 } : {}), job.lights as number ?? 1);
  if (node.children.at(-1) instanceof Light) dimStudio(shot, job);

  let shown: { index?: number; nodes: readonly Node[] } = {
    nodes: kinds.flatMap((_, kind) => node.children[kind].children),
  };
  function show(index: number): void {
    if (shown.index === index) return;
    const { lying, box } = arranger.get(index);
    const random = shot.random("scatter materials", index);
    for (const copy of shown.nodes) copy.visible = false;
    for (const { node, kind, position, rotation } of lying) {
      painters[kind]?.paint(node, random);
      Object.assign(node, { visible: true, position, rotation });
    }
    floorPainter?.paint(floor, shot.random("scatter floor", index));
    setLights(box, shot.random("scatter lights", index));
    shown = { index, nodes: lying.map(({ node }) => node) };
  }

  // What measures the scene before it is drawn sees the first arrangement, on every shard. An angle frames no floor.
  show(0);
  floor.visible &&= job.angle === undefined;
  shot.eachFrame((_, { moment }) => {
    show(moment);
    floor.visible = hasFloor;
  });
  // A hidden floor needs a ground shadow under every arrangement, and a shown one none.
  if (hasFloor) shot.ground = null;
  else if (arranger.ground.floor && shot.ground !== null) {
    shot.ground = { center: floor.worldPosition, side: 2 * Math.max(...arranger.ground.reach) * plan.unit * scales[0] };
  }
  if (!hasCamera) return;
  const setting = { given: plan.camera ?? {}, job, picture: shot.size, calibrated: shot.view.fov };
  shot.camera = (frame, { moment }) =>
    randomCamera(arranger.get(moment), node.worldMatrix, setting, shot.random("scatter camera", frame));
}
