// Lays a job's ground.
import { type JobValues, MIRROR_FLOOR, type Node, SHADOW_CATCHER, type Shot } from "../../../plugin.ts";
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

/** A picture of a product ends cleanly. One of a place does not, nor do views that must agree with each other. */
export function fadeWithinFrame({ scene, ground, plan }: Shot, job: Job): void {
  const { lens } = plan.at(0).camera;
  const isCurved = job.lens || job.distortion || !["perspective", "orthographic"].includes(lens.type);
  const isPlace = ground || scene.background === "env" || scene.background === "environment";
  if (isCurved || isPlace || job.frameLayout.cameras === "several" || job.dataset) return;
  for (const { material } of scene.children.flatMap(({ parts }) => parts)) {
    const { keywords } = material.snapshot().state;
    if (keywords.includes(SHADOW_CATCHER) || keywords.includes(MIRROR_FLOOR)) material.setFloat("_FrameFade", 1);
  }
}
