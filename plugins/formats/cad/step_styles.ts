// The colours that a STEP file gives to faces, bodies, whole shapes and single uses of a part.
import { srgbToLinear } from "../../../plugin.ts";
import type { Color } from "./shapes.ts";
import { entitiesOf, type Entity, entityOf, FACE, numbersOf, reachedFrom, type StepFile, textOf } from "./step_file.ts";

export interface Styles {
  /** By the item or representation that has it. */
  colors: Map<Entity, Color>;
  /** By what stands for one use of a part: a relationship, a mapped item or a representation. */
  overrides: Map<Entity, Color>;
}

const NAMED = new Map(Object.entries({
  black: [0, 0, 0],
  red: [1, 0, 0],
  green: [0, 1, 0],
  blue: [0, 0, 1],
  yellow: [1, 1, 0],
  magenta: [1, 0, 1],
  cyan: [0, 1, 1],
  white: [1, 1, 1],
}));
const SURFACE_STYLE = /^SURFACE_(STYLE|SIDE)|^FILL_AREA_STYLE|COLOUR/;

const share = (value: number): number => Math.min(Math.max(value, 0), 1);

function colorOf(assignment: Entity): Color | undefined {
  const parts = [...reachedFrom([assignment], (entity) => entity.is(SURFACE_STYLE))];
  const color = parts.find((part) => part.is(/^COLOUR_RGB$|PRE_DEFINED_COLOUR$/))?.values() ?? [];
  const rgb = color.length === 1 ? NAMED.get(textOf(color[0])?.toLowerCase() ?? "") : numbersOf(color);
  const [transparency = 0] = numbersOf(parts.find((part) => part.is(/^SURFACE_STYLE_TRANSPARENT$/))?.values());
  // What is wholly clear is taken for a writer's slip, since a part that cannot be seen is hidden instead.
  return rgb?.length === 3
    ? [...rgb.map((value) => srgbToLinear(share(value))), 1 - share(transparency) || 1]
    : undefined;
}

export function readStyles(file: StepFile): Styles {
  const styles: Styles = { colors: new Map(), overrides: new Map() };
  const known = new Map<Entity, Color | undefined>();
  for (const styled of [...file.all(/^STYLED_ITEM$/), ...file.all(/OVER_RIDING_STYLED_ITEM$/)]) {
    const [, assignments, target, , uses] = styled.values();
    const item = entityOf(target);
    for (const assignment of entitiesOf(assignments)) {
      const color = known.getOrInsertComputed(assignment, colorOf);
      if (!color || !item) continue;
      const use = entitiesOf(uses).at(-1) ?? entityOf(assignment.values()[1]);
      if (!use) styles.colors.set(item, color);
      else if (!item.is(FACE)) styles.overrides.set(use, color);
    }
  }
  return styles;
}
