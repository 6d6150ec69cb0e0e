// Does a client's calls to its live scene, in a process that holds that scene alone. It reads only the client's files.
import { z } from "zod";
import { checkArgument } from "../base/errors.ts";
import { validate } from "../base/validate.ts";
import { checkLimit } from "../data/limits.ts";
import type { Adding, Disks, Drawing, Opening } from "../live/protocol.ts";
import { Session } from "../live/session.ts";
import type { TaskHooks } from "../runner/runner.ts";
import type { OwnFields } from "./errand.ts";
import { lowered, type ReceivedCall, refuseMethod } from "./received_call.ts";
import type { Told } from "./streams.ts";

const size = z.union([z.number(), z.tuple([z.number(), z.number()])]);
const missingTextures = z.enum(["error", "skip"]).optional();
const fields = z.record(z.string(), z.unknown());
const path = z.array(z.union([z.string(), z.number()]));
const changes = z.array(z.object({ key: z.int(), path, value: z.unknown() }));

// A session checks the values. These leave out every field that is not a client's to give.
const SCHEMAS = {
  disks: z.record(z.string(), z.record(z.string(), z.instanceof(Uint8Array))),
  open: z.object({
    size,
    folder: z.string(),
    look: fields,
    reading: z.object({ missingTextures, limits: z.unknown().optional() }),
  }),
  add: z.object({ key: z.int().positive(), parent: z.int().nullish(), object: fields, missingTextures }),
  remove: z.object({ keys: z.array(z.int().positive()) }),
  change: z.object({ changes }),
  draw: z.object({
    changes,
    views: z.array(fields).min(1),
    options: z.object({
      passes: z.array(z.string()).optional(),
      size: size.optional(),
      antialias: z.boolean().optional(),
      normalSpace: z.string().optional(),
    }),
  }),
  picture: z.object({ format: z.string().regex(/^\w+$/, "it is no extension"), quality: z.number().optional() }),
  pick: z.object({ x: z.number(), y: z.number() }),
};

const disks: Disks = {};
let session: Session | undefined;

export async function doLiveCall(
  call: ReceivedCall,
  own: OwnFields,
  { signal, onEvent }: TaskHooks<Told>,
): Promise<unknown> {
  const read = <Schema extends z.ZodType>(schema: Schema): z.output<Schema> =>
    validate(schema, call, "INVALID_ARGUMENT");
  const warn = (value: string): void => onEvent?.({ event: "onWarning", value });
  Object.assign(disks, validate(SCHEMAS.disks, call.disks, "INVALID_ARGUMENT"));
  if (call.method === "open") {
    checkArgument(!session, "the scene is open already");
    const { reading, ...given } = read(SCHEMAS.open);
    const { device, plugin, without, limit } = own;
    const limits = lowered(limit, reading.limits);
    const opening: Opening = { ...given, device, plugin, without, reading: { ...reading, limits } };
    session = await Session.open(opening, warn, disks);
    return session.device;
  }

  checkArgument(session, "the scene is not open");
  session.warn = warn;
  function drawing(): Drawing {
    const given = read(SCHEMAS.draw);
    checkLimit(own.limit, "frames", given.views.length);
    return given as Drawing;
  }
  switch (call.method) {
    case "add": {
      const { missingTextures, ...adding } = read(SCHEMAS.add);
      return await session.add({ ...adding, reading: missingTextures && { missingTextures } } as Adding);
    }
    case "remove": {
      const { keys } = read(SCHEMAS.remove);
      for (const key of keys) delete disks[key];
      return session.remove({ keys });
    }
    case "change":
      return await session.change(read(SCHEMAS.change));
    case "draw":
      return await session.draw(drawing(), signal!, (value) => onEvent?.({ event: "onView", value }));
    case "picture":
      return await session.picture({ ...drawing(), ...read(SCHEMAS.picture) });
    case "pick":
      return await session.pick({ ...drawing(), ...read(SCHEMAS.pick) });
    case "savedView":
      return await session.savedView({ ...read(SCHEMAS.change), camera: call.camera as Drawing["views"][0]["camera"] });
    default:
      refuseMethod(call.method);
  }
}
