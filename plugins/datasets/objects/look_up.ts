// Turns the id pass into the object pass or the class pass.
import { BacklotError, type Gpu, type PassContext, Shader } from "../../../plugin.ts";
import fragment from "./look_up.glsl" with { type: "text" };

const LOOK_UP = new Shader({ name: "look up objects", fragment });
const COLUMNS = { object: 2, class: 3 };
const BACKGROUND = [0, 0, 0, 0];

export function lookUp(gpu: Gpu, name: keyof typeof COLUMNS): (context: PassContext) => void {
  const Objects = gpu.buffer();
  return ({ view, read, target, blit, write }) => {
    const table = view.settings["objects/table"] as number[] | undefined;
    if (!table) throw new BacklotError("PLUGIN_FAILED", `a pass can read "${name}" only in a frame that gives it`);
    Objects.write(Uint32Array.from([...BACKGROUND, ...table]));
    const result = target({ format: "r32ui" });
    blit(LOOK_UP, result, { uIds: read("id"), Objects, uRows: 1 + table.length / 4, uColumn: COLUMNS[name] });
    write(name, result);
  };
}
