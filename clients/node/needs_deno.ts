import { BacklotError } from "../../src/base/errors.ts";

/** Stands in Node for an export that draws in this process. Importing it works, and any use says why it does not. */
export function needsDeno(name: string): unknown {
  const refuse = (): never => {
    const remedy = "Run the script with `npx deno run -A`; Node has `render`, `info` and `LiveRenderer`.";
    throw new BacklotError("UNSUPPORTED", `${name} needs Deno. ${remedy}`);
  };
  // What tools look at in any export stays harmless.
  const get = (target: object, key: string | symbol): unknown =>
    typeof key === "symbol" || key in target || ["then", "__esModule"].includes(key)
      ? Reflect.get(target, key)
      : refuse();
  return new Proxy(function (): void {}, { apply: refuse, construct: refuse, get });
}
