// A section is of the model as it is assembled, and its parts then carry their cuts with them.
import { decompose, type Model, Node, type Shot } from "../../../plugin.ts";
import { Explosion } from "./explosion.ts";
import { splitLonePart } from "./pieces.ts";
import type { TechnicalJob } from "./mod.ts";
import { Section } from "./section.ts";

const MOST_UNPACKED = 10_000;

/** Gives each instance a node, since each must be cut and moved on its own. */
function unpackInstances(model: Model): void {
  let room = MOST_UNPACKED;
  for (const node of [...model.walk()]) {
    const { count = Infinity, matrices, colors, layers } = node.instances?.snapshot() ?? {};
    if (count > room || colors || layers) continue;
    room -= count;
    for (let index = 0; index < count; index++) {
      const transform = decompose([...matrices!.subarray(16 * index, 16 * index + 16)]);
      const { name, castShadow, parts, morphWeights } = node;
      node.add(Object.assign(new Node({ name, castShadow, ...transform }), { parts, morphWeights }));
    }
    Object.assign(node, { parts: [], instances: undefined });
  }
}

export function takeApart(shot: Shot, job: TechnicalJob): void {
  const { model, animation } = shot;
  if (animation !== null) model.pose(animation, job.time as number | undefined);
  unpackInstances(model);
  if (job.explode !== undefined) splitLonePart(shot);
  const explosion = job.explode === undefined ? undefined : new Explosion(shot);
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
