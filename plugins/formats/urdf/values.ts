// The names, numbers and poses in a URDF's attributes.
import { invalid, quat, type Quaternion, quote, toQuaternion, toVec3, type Vec3, vec4 } from "../../../plugin.ts";
import { excerpt } from "../mesh_tools/mod.ts";
import { child, type Element } from "../mesh_tools/xml.ts";

export interface Origin {
  position: Vec3;
  rotation: Quaternion;
}

export function nameOf(element: Element): string {
  return element.attributes.name || invalid(`a <${element.tag}> has no name`);
}

/** An attribute's numbers, which must be as many as one of `counts`. It gives undefined if there are none. */
export function numbersOf(element: Element | undefined, attribute: string, ...counts: number[]): number[] | undefined {
  const text = element?.attributes[attribute]?.trim();
  if (!element || !text) return undefined;
  const numbers = text.split(/,?\s+/).map(Number);
  if (counts.includes(numbers.length) && numbers.every((value) => Number.isFinite(Math.fround(value)))) return numbers;
  const wanted = counts[0] === 1 ? "a number" : `${counts[0]} numbers`;
  invalid(`${quote(attribute)} of <${element.tag}> must be ${wanted}, not ${excerpt(text)}`);
}

export function numberOf(element: Element | undefined, attribute: string): number | undefined {
  return numbersOf(element, attribute, 1)?.[0];
}

function rotationOf(origin: Element | undefined): Quaternion {
  const given = numbersOf(origin, "quat_xyzw", 4);
  if (given?.some(Boolean)) return toQuaternion(vec4.normalize([0, 0, 0, 1], given));
  // Roll, pitch and yaw turn about the parent's fixed X, Y and Z, in that order.
  const [roll, pitch, yaw] = numbersOf(origin, "rpy", 3) ?? [0, 0, 0];
  const rotation = [0, 0, 0, 1];
  quat.rotateZ(rotation, rotation, yaw);
  quat.rotateY(rotation, rotation, pitch);
  quat.rotateX(rotation, rotation, roll);
  return toQuaternion(rotation);
}

/** Where a joint or a visual lies in its link. */
export function originOf(element: Element): Origin {
  const origin = child(element, "origin");
  return { position: toVec3(numbersOf(origin, "xyz", 3) ?? [0, 0, 0]), rotation: rotationOf(origin) };
}
