import { z } from "zod";
import { quote, suggest } from "../../../../plugin.ts";

/** An object that refuses other keys, and suggests the nearest. */
export function strict<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `there is no ${quote(issue.keys[0])}. ${suggest(issue.keys[0], Object.keys(shape))}`
        : undefined,
  });
}
