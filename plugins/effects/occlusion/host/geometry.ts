// Gathers what is known of a scene before it is lit.
import type { Vec3 } from "../../../../plugin.ts";
import { facetsOf } from "./facets.ts";
import { cutAtWalls, findNeighbours, markBroad, type Neighbours } from "./neighbours.ts";
import { joinSurfels, type Patches } from "./patches.ts";
import { Tracer } from "./tracer.ts";

export interface Geometry {
  /** The grid's, in cells. */
  size: Vec3;
  patches: Patches;
  tracer: Tracer;
  neighbours: Neighbours;
}

export function geometryOf(size: Vec3, surfels: Uint8Array): Geometry {
  const patches = joinSurfels(size, surfels);
  const facets = facetsOf(patches, surfels);
  const tracer = new Tracer(size, patches, facets);
  const neighbours = findNeighbours(size, patches, tracer);
  markBroad(patches, neighbours, tracer);
  cutAtWalls(patches, facets, neighbours, tracer);
  return { size, patches, tracer, neighbours };
}
