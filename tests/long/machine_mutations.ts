// Damaged robots and G-code.
import { Buffer } from "node:buffer";
import { bgcodeBlock, bgcodeOf } from "../support/gcode.ts";
import { damageText } from "./cad_mutations.ts";
import { damageBytes, type Random } from "./mutations.ts";

const URDF = `<robot name="arm"><material name="red"><color rgba="1 0 0 1"/><texture filename="skin.png"/></material>
<link name="base"><visual><origin xyz="0 0 1" rpy="0 1 0"/><geometry><box size="1 2 3"/></geometry><material name="red"/></visual></link>
<link name="arm"><visual><geometry><mesh filename="package://arm/plain.obj" scale="1 2 1"/></geometry></visual></link>
<link name="hand"><collision><geometry><cylinder radius="1" length="2"/></geometry></collision></link>
<joint name="a" type="revolute"><parent link="base"/><child link="arm"/><axis xyz="0 0 1"/><limit lower="-1" upper="1"/></joint>
<joint name="b" type="prismatic"><parent link="arm"/><child link="hand"/><mimic joint="a" multiplier="2" offset="1"/></joint></robot>`;

const GCODE =
  "; filament_colour = #FF0000;#00FF00\nG21\nG90\nM83\n;TYPE:Outer wall\nG1 X10 Y10 Z0.2\nG1 X20 E0.4\nT1\n" +
  "G2 X30 Y10 I5 J0 E0.6\nG92 E0\nG91\nG1 Z0.2\nG1 Y10 E0.4\nG3 X-10 R5 E0.6\n";

/** Its blocks have sound checksums, so that what they hold is reached. */
function damagedBgcode(random: Random): Uint8Array {
  const contents = damageText(random, GCODE);
  const file = bgcodeOf(bgcodeBlock(2, 0, "filament_colour=#0000FF\n"), bgcodeBlock(1, random(3), contents, random(4)));
  return random(4) ? file : damageBytes(random, file);
}

export const MACHINE_MUTATORS: Record<string, (random: Random) => Uint8Array> = {
  urdf: (random) => random(4) ? damageText(random, URDF) : damageBytes(random, Buffer.from(URDF)),
  gcode: (random) => damageText(random, GCODE),
  bgcode: damagedBgcode,
};
