// Xacro is a macro language that runs Python, so only its own program can expand it.
import { BacklotError } from "../../../plugin.ts";
import { childrenOf, type Element, walk } from "../mesh_tools/xml.ts";

/** An expression, or any substitution but the ones that stand for a package's folder. */
const SUBSTITUTION = /\$\{|\$\((?!find)/;

/** Whether macros or expressions are left in what describes the robot. Those in a simulator's settings do no harm. */
export function hasXacro(robot: Element): boolean {
  const described = childrenOf(robot, "link", "joint", "material").flatMap((element) => [...walk(element)]);
  if ([...robot.children, ...described].some(({ prefix }) => prefix === "xacro")) return true;
  return described.some(({ attributes }) => Object.values(attributes).some((value) => SUBSTITUTION.test(value!)));
}

export function refuseXacro(name: string): never {
  const stem = name.replace(/(\.(urdf|xacro|xml))+$/i, "");
  const expanded = /\.xacro$/i.test(name) ? `${stem}.urdf` : `${stem}_expanded.urdf`;
  const [input, output] = [name, expanded].map((file) => /^[\w.-]+$/.test(file) ? file : `'${file}'`);
  throw new BacklotError(
    "UNSUPPORTED",
    `it is Xacro, whose macros must be expanded first: run \`xacro ${input} -o ${output}\`. ` +
      "ROS has that command, and so does `pip install xacro`.",
  );
}
