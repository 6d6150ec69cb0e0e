// Lays a job's ground.
import { type JobValues, MIRROR_FLOOR, type Node, SHADOW_CATCHER, type Shot, toVec3 } from "../../../plugin.ts";
import { groundShadow, placeGround } from "./ground.ts";
import { floorReflection } from "./mirror.ts";
import type { SHADOW_OPTIONS } from "./mod.ts";

type Job = JobValues<typeof SHADOW_OPTIONS>;

/** It leaves room below for a reflection. */
const MARGIN_ON_MIRROR = 0.16;

function add({ scene, use }: Shot, node: Node): Node {
  use(node.mesh!);
  use(node.material!);
  return scene.add(node);
}

/** Lays it where the shot says, or else under its subject. */
export function layGround(shot: Shot, { shadowStrength, shadowSoftness, reflection }: Job, hasShadow: boolean): void {
  const box = shot.bounds();
  if (hasShadow) {
    const node = add(shot, groundShadow(box, { opacity: shadowStrength, softness: shadowSoftness }));
    if (shot.ground) placeGround(node, shot.ground);
  }
  if (!reflection) return;
  add(shot, floorReflection(box, { opacity: reflection === true ? undefined : reflection }));
  shot.view.margin ??= MARGIN_ON_MIRROR;
}

/** Whether the middle of a side of the subject's box lies outside the frame. */
function isCloseUp({ plan, bounds }: Shot, job: Job): boolean {
  if (!plan.isGiven && !job.target && !job.frameBox) return false;
  const { camera, size } = plan.at(0);
  const { toPixel } = camera.projector(size);
  const { center, min, max } = bounds();
  const middles = [min, max].flatMap((corner) => corner.map((value, axis) => toVec3(center.with(axis, value))));
  return middles.some((point) => !toPixel(point)?.every((place, axis) => place >= 0 && place <= size[axis]));
}

/** A picture of a whole product ends cleanly. One of a place does not, nor do views that must agree with each other. */
export function fadeWithinFrame(shot: Shot, job: Job): void {
  const { scene, ground, plan } = shot;
  const { lens } = plan.at(0).camera;
  const isCurved = job.lens || job.distortion || !["perspective", "orthographic"].includes(lens.type);
  const isPlace = ground || scene.background === "env" || scene.background === "environment";
  if (isCurved || isPlace || job.move || job.frameLayout.cameras === "several" || job.dataset || isCloseUp(shot, job)) {
    return;
  }
  for (const { material } of scene.children.flatMap(({ parts }) => parts)) {
    const { keywords } = material.snapshot().state;
    if (keywords.includes(SHADOW_CATCHER) || keywords.includes(MIRROR_FLOOR)) material.setFloat("_FrameFade", 1);
  }
}
