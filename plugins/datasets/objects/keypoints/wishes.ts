// Reads what the option `keypoints` asks for.
import * as z from "zod";
import {
  about,
  decodeText,
  type InMemory,
  parseJson,
  quote,
  readGiven,
  refuse,
  validate,
  type Vec3,
} from "../../../../plugin.ts";

export type Wish =
  & { classes: string }
  & ({ every: "joints" | "corners" } | { nodes: string; name?: string } | { name: string; point: Vec3 });

export interface Wishes {
  points: Wish[];
  bones: { classes: string; ends: [string, string] }[];
}

const point = z.tuple([z.number(), z.number(), z.number()]);
const byClass = z.record(
  z.string(),
  z.strictObject({
    points: z.record(z.string(), z.union([point, z.string()], "it takes 3 numbers, or a node's name")),
    skeleton: z.array(z.tuple([z.string(), z.string()], "it takes the names of two points")).optional(),
  }),
);

function wishOf(text: string): Wish {
  if (text === "joints" || text === "corners") return { classes: "*", every: text };
  const [name, given] = text.split(/=(.*)/s);
  if (given === undefined) return { classes: "*", nodes: text };
  if (!given.includes(",")) return { classes: "*", name, nodes: given };
  const numbers = point.safeParse(given.split(",").map((word) => word.trim() ? Number(word) : NaN)).data;
  return { classes: "*", name, point: numbers ?? refuse(`\`keypoints\`: ${quote(text)} is not NAME=X,Y,Z`) };
}

function addTable({ points, bones }: Wishes, table: unknown): void {
  const entries = Object.entries(validate(byClass, table, "INVALID_ARGUMENT"));
  for (const [classes, { points: named, skeleton = [] }] of entries) {
    for (const [name, given] of Object.entries(named)) {
      points.push(typeof given === "string" ? { classes, name, nodes: given } : { classes, name, point: given });
    }
    const unknown = skeleton.flat().find((name) => !Object.hasOwn(named, name));
    if (unknown !== undefined) {
      refuse(`the skeleton of ${quote(classes)} has ${quote(unknown)}, which is none of its points`);
    }
    bones.push(...skeleton.map((ends) => ({ classes, ends })));
  }
}

export async function readWishes(given: unknown): Promise<Wishes> {
  const wishes: Wishes = { points: [], bones: [] };
  for (const each of [given].flat()) {
    const isFile = typeof each === "string" ? /\.json$/i.test(each) : ArrayBuffer.isView(Object(each).bytes);
    const file = isFile ? await readGiven(each as string | InMemory) : undefined;
    if (!file && typeof each === "string") {
      wishes.points.push(wishOf(each));
      continue;
    }
    try {
      addTable(wishes, file ? parseJson(decodeText(file.bytes)) : each);
    } catch (error) {
      throw about(file ? quote(file.name) : "`keypoints`", error, "INVALID_ARGUMENT");
    }
  }
  return wishes;
}
