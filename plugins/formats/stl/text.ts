import { checkLimit, type LoadContext } from "../../../plugin.ts";
import { excerpt, NumberList, Scanner } from "../mesh_tools/mod.ts";

/** `solids` has, for each facet, the index of its solid's name. */
export function readText(
  bytes: Uint8Array,
  context: LoadContext,
): { coordinates: Float64Array; names: string[]; solids: Uint32Array } {
  const text = new Scanner(bytes);
  const coordinates = new NumberList(Float64Array, context);
  const solids = new NumberList(Uint32Array, context);
  const names: string[] = [];
  /** Listed at its solid's first facet. */
  let newName: string | undefined = "";
  let inFacet = false;
  let inSolid = false;
  const endFacet = (): void => {
    const vertices = coordinates.length / 3 - 3 * solids.length;
    if (vertices !== 3 && vertices !== 4) text.fail(`a facet has ${vertices} vertices, not 3`);
    if (newName !== undefined) checkLimit(context.limits, "parts", names.push(newName));
    newName = undefined;
    solids.push(names.length - 1);
    if (vertices === 4) {
      // The fourth corner begins a second triangle, which the first and the third close.
      const quad = coordinates.view().slice(-12);
      for (const value of [...quad.subarray(0, 3), ...quad.subarray(6, 9)]) coordinates.push(value);
      solids.push(names.length - 1);
    }
    inFacet = false;
  };

  while (text.findWord()) {
    const keyword = text.keyword();
    switch (keyword) {
      case "vertex":
        for (let axis = 0; axis < 3; axis++) coordinates.push(text.coordinate());
        inFacet = true;
        break;
      case "facet":
        if (inFacet) endFacet();
        inFacet = true;
        break;
      case "normal":
        for (let axis = 0; axis < 3 && text.hasWord(); axis++) text.keyword();
        break;
      case "outer":
      case "loop":
      case "endloop":
        break;
      case "endfacet":
        endFacet();
        break;
      case "solid":
      case "endsolid": {
        if (inFacet) endFacet();
        inSolid = keyword === "solid";
        const name = text.rest();
        if (inSolid) newName = name;
        break;
      }
      // Some programs add a colour, in no agreed form.
      case "color":
        text.skipLine();
        break;
      default:
        text.fail(`${excerpt(keyword)} is not a word of STL`);
    }
  }
  if (inFacet) text.fail("the file ends within a facet");
  if (inSolid && solids.length > 0) context.warn('it has no "endsolid", so it may be cut short');
  return { coordinates: coordinates.view(), names, solids: solids.view() };
}
