// Counts what a scene will take once it is built, since a small file can ask for many copies of a large one.
import { type AssetData, checkLimit, invalid, type Limits } from "../../../../plugin.ts";
import { COMPOSER, type Script } from "./script.ts";

const LIMITED = ["nodes", "parts", "instances", "structureBytes"] as const;

export type Tally = Record<typeof LIMITED[number] | "shadows" | "scatters", number>;

export const emptyTally = (): Tally => ({
  nodes: 0,
  parts: 0,
  instances: 0,
  structureBytes: 0,
  shadows: 0,
  scatters: 0,
});

/** Generous guesses at what each takes in memory. */
export const BYTES = { material: 1024, track: 256, reference: 16 };
/** Each takes a map of its own on the device. */
const MOST_SHADOWS = 8;

export function addTo(tally: Tally, more: Partial<Tally>, limits: Limits, times = 1): void {
  for (const [name, count] of Object.entries(more)) tally[name as keyof Tally] += times * count;
  for (const name of LIMITED) checkLimit(limits, name, tally[name]);
  if (tally.shadows > MOST_SHADOWS) {
    invalid(`at most ${MOST_SHADOWS} lights can cast shadows. Give the others "shadow": false.`);
  }
  if (tally.scatters > 1) invalid('it may have one scatter, whose "from" can name several folders');
}

/** Of one copy of a model, which may have its own materials and play any of its animations. */
export function tallyOf({ nodes, materials, clips = [], composition }: AssetData): Tally {
  if (composition?.composer === COMPOSER) return (composition.data as Script).tally;
  const tally = emptyTally();
  for (const { parts = [], instances = [], morphWeights = [], skin, light } of nodes) {
    const variants = parts.reduce((sum, { variants = {} }) => sum + Object.keys(variants).length, 0);
    tally.nodes++;
    tally.parts += parts.length;
    tally.instances += parts.length * instances.length / 16;
    tally.shadows += Number(light?.shadow ?? false);
    tally.structureBytes += BYTES.reference * (variants + morphWeights.length + 16 * (skin?.joints.length ?? 0));
  }
  const tracks = clips.reduce((most, { tracks }) => Math.max(most, tracks.length), 0);
  tally.structureBytes += BYTES.material * materials.length + BYTES.track * tracks;
  return tally;
}
