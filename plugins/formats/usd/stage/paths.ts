// Paths of prims and properties, such as /Chair/Seat.points.
import { posix } from "node:path";

/** How paths change where one prim takes in another. */
export interface Mapping {
  from: string;
  to: string;
  /** Whether paths outside `from` stay as they are. Those in another file mean nothing here. */
  keepsOthers: boolean;
  /** The layers that `to` is in. */
  stack: unknown;
  /** What happens to them next, on the way to the stage. */
  outer?: Mapping;
}

export const childPath = (parent: string, name: string): string => parent === "/" ? `/${name}` : `${parent}/${name}`;

export const namesIn = (path: string): string[] => path.split("/").filter(Boolean);

export const isWithin = (path: string, ancestor: string): boolean =>
  ancestor === "/" || path.startsWith(ancestor) && "/.".includes(path.charAt(ancestor.length));

/** The prim's path, and the property's name if there is one. */
export function splitPath(path: string): [prim: string, property: string] {
  const dot = path.indexOf(".");
  return dot < 0 ? [path, ""] : [path.slice(0, dot), path.slice(dot + 1)];
}

/** A path as it is written on a prim, from the top and with no variants in it. */
export function absolutePath(written: string, anchor: string): string {
  const path = written.includes("{")
    ? written.replace(/\{[^{}]*\}(?=([^{/.])?)/g, (_, name) => name ? "/" : "")
    : written;
  return path.startsWith("/") ? path : posix.join(anchor, path).replace("/.", ".");
}

export function mapOnce(path: string, { from, to, keepsOthers }: Mapping): string | undefined {
  return isWithin(path, from) ? to + path.slice(from.length) : keepsOthers ? path : undefined;
}

export function mapToStage(path: string | undefined, mapping: Mapping | undefined): string | undefined {
  for (; mapping && path !== undefined; mapping = mapping.outer) path = mapOnce(path, mapping);
  return path;
}
