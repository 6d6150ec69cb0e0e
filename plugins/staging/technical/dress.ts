// A section is of the model as it is assembled, and its parts then carry their cuts with them.
import { decompose, drawnParts, type Shot } from "../../../plugin.ts";
import { Explosion } from "./explosion.ts";
import { addPiece, splitParts } from "./pieces.ts";
import type { TechnicalJob } from "./mod.ts";
import { Section } from "./section.ts";

const MOST_UNPACKED = 10_000;

/** Gives each instance a node, since each must be cut and moved on its own. */
function unpackInstances(shot: Shot): void {
  let room = MOST_UNPACKED;
  for (const node of [...shot.model.walk()]) {
    const { count = Infinity, matrices, colors, layers } = node.instances?.snapshot() ?? {};
    if (count > room || colors || layers) continue;
    room -= count;
    for (let index = 0; index < count; index++) {
      const transform = decompose([...matrices!.subarray(16 * index, 16 * index + 16)]);
      Object.assign(addPiece(shot, node, node.parts), transform);
    }
    Object.assign(node, { parts: [], instances: undefined });
  }
}

/** A live scene's model outlasts the shot, and so must be left as it was found. */
function restoreAfter({ model, use }: Shot): void {
  const nodes = new Map(model.walk().map((node) => [node, { parts: node.parts, instances: node.instances }]));
  const oneSided = [...drawnParts(model)].map(({ material }) => material).filter(({ doubleSided }) => !doubleSided);
  use({
    [Symbol.dispose]() {
      for (const [node, drawn] of nodes) Object.assign(node, drawn);
      for (const material of oneSided) material.doubleSided = false;
    },
  });
}

export function takeApart(shot: Shot, job: TechnicalJob): void {
  const { model, animation } = shot;
  if (animation !== null) model.pose(animation, job.time as number | undefined);
  restoreAfter(shot);
  unpackInstances(shot);
  if (job.explode !== undefined) splitParts(shot);
  const explosion = job.explode === undefined ? undefined : shot.use(new Explosion(shot));
  const section = job.section && new Section(shot, job);
  function pose({ explode = 0, sectionAt = 0.5 }: TechnicalJob): void {
    explosion?.undo();
    section?.aim(sectionAt);
    explosion?.apply(explode);
  }
  pose(job);
  shot.eachPose((_, now) => pose(now as TechnicalJob));
  if (!section) return;
  // A film's camera holds all of the model, since the plane may move.
  if (shot.run === "still") section.cut();
  shot.eachFrame(() => section.cut());
}
