// Makes a model of a scene that a loader has read. It runs on the caller's thread, and uses the scene API alone.
import type { ComposeContext, ModelRecipe } from "../../../../plugin.ts";
import type { Script } from "../file/script.ts";
import { SceneBody } from "./body.ts";
import { Stock } from "./stock.ts";

export function compose(data: unknown, context: ComposeContext): ModelRecipe {
  const said = new Set<string>();
  const warn = (message: string): void => {
    if (!said.has(message)) context.warn(message);
    said.add(message);
  };
  const shared = { ...context, warn };
  const stock = new Stock(shared);
  return {
    build: (root, ownMaterials) => new SceneBody(data as Script, { ...shared, stock, ownMaterials }, root),
    // Each copy gives back what it took of the stock.
    [Symbol.dispose]() {},
  };
}
