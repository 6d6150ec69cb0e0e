// What a model of a BOP dataset brings besides its shape, for a dataset that is made of it to pass on.
import { extname } from "node:path";
import { about, decodeText, type LoadContext, parseJson } from "../../../plugin.ts";

const INFO = "models_info.json";

async function readInfo(context: LoadContext, number: number): Promise<unknown> {
  const bytes = await context.read(INFO).catch((error) =>
    error.code === "NOT_FOUND" ? undefined : Promise.reject(error)
  );
  try {
    const { symmetries_discrete, symmetries_continuous } = Object(
      bytes && Object(parseJson(decodeText(bytes)))[number],
    );
    return { symmetries_discrete, symmetries_continuous };
  } catch (error) {
    throw about(`"${INFO}"`, error, "INVALID_INPUT");
  }
}

/** A node's `extras.bop`. */
export async function bopExtras(context: LoadContext, number: number, [uri]: string[]): Promise<object> {
  // The loader tells of a missing one when it looks for the material's.
  const bytes = uri === undefined ? undefined : await context.picture(uri).catch(() => undefined);
  return { symmetries: await readInfo(context, number), texture: bytes && { extension: extname(uri), bytes } };
}
