// A beam lattice, as more triangles of the mesh whose vertices it joins.
import { invalid, vec3 } from "../../../plugin.ts";
import type { NumberList } from "../mesh_tools/mod.ts";
import { type Attributes, prefixed, type Visitor } from "./package.ts";
import { indexOf, numberOf } from "./values.ts";

interface Mesh {
  coordinates: NumberList<Float64Array>;
  corners: NumberList<Uint32Array>;
}

/** Enough that the edges between them are shaded smooth. */
const SIDES = 10;
/** From pole to pole of a ball. */
const BALL_STEPS = 5;

/** Adds the surface that an outline sweeps round an axis. Each of its points is a distance along that, and a radius. */
function revolve({ coordinates, corners }: Mesh, origin: number[], axis: number[], outline: number[][]): void {
  const across = vec3.cross([], axis, Math.abs(axis[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]);
  const u = vec3.normalize([], across);
  const v = vec3.cross([], axis, u);
  outline.forEach(([along, radius], step) => {
    const ring = coordinates.length / 3;
    for (let side = 0; side < SIDES; side++) {
      const cos = radius * Math.cos(2 * Math.PI * side / SIDES);
      const sin = radius * Math.sin(2 * Math.PI * side / SIDES);
      for (let i = 0; i < 3; i++) coordinates.push(origin[i] + along * axis[i] + cos * u[i] + sin * v[i]);
      if (step === 0) continue;
      const here = ring + side;
      const next = ring + (side + 1) % SIDES;
      if (outline[step - 1][1] > 0) [here - SIDES, next - SIDES, next].forEach((corner) => corners.push(corner));
      if (radius > 0) [here - SIDES, next, here].forEach((corner) => corners.push(corner));
    }
  });
}

function ballOutline(radius: number): number[][] {
  return Array.from({ length: BALL_STEPS + 1 }, (_, step) => {
    const angle = Math.PI * step / BALL_STEPS;
    return [-radius * Math.cos(angle), step % BALL_STEPS === 0 ? 0 : radius * Math.sin(angle)];
  });
}

/** Visits what a `beamlattice` holds. A rounded cap is drawn as a ball, of which the beams at a vertex share one. */
export function latticeVisitor(mesh: Mesh, lattice: Attributes): Visitor {
  const vertexCount = mesh.coordinates.length / 3;
  const ballRadii = new Map<number, number>();
  const setting = (name: string): string | undefined => lattice[name] ?? prefixed(lattice, name);
  const vertexOf = (text: string | undefined): number => {
    const index = indexOf(text, "a beam's vertex");
    return index < vertexCount ? index : invalid(`a beam has vertex ${index}, but its mesh has ${vertexCount}`);
  };
  const positionOf = (vertex: number): number[] => [...mesh.coordinates.view().subarray(3 * vertex, 3 * vertex + 3)];
  const addBall = (vertex: number, radius: number): void => {
    if (radius <= (ballRadii.get(vertex) ?? 0)) return;
    ballRadii.set(vertex, radius);
    revolve(mesh, positionOf(vertex), [0, 0, 1], ballOutline(radius));
  };
  const addBeam = (
    { v1, v2, r1 = lattice.radius, r2 = r1, cap1 = lattice.cap, cap2 = lattice.cap }: Attributes,
  ): void => {
    const ends = [vertexOf(v1), vertexOf(v2)];
    const radii = [r1, r2].map((text) => numberOf(text, "a beam's radius"));
    const isButt = [cap1, cap2].map((cap) => cap === "butt");
    const [from, to] = ends.map(positionOf);
    const length = vec3.distance(from, to);
    if (length === 0 || length < Number(lattice.minlength)) return;
    const outline = [[0, radii[0]], [length, radii[1]]];
    if (isButt[0]) outline.unshift([0, 0]);
    if (isButt[1]) outline.push([length, 0]);
    revolve(mesh, from, to.map((value, i) => (value - from[i]) / length), outline);
    ends.forEach((vertex, end) => {
      if (setting("ballmode") === "all") addBall(vertex, numberOf(setting("ballradius"), "ballradius"));
      if (!isButt[end]) addBall(vertex, radii[end]);
    });
  };
  return () => (name, attributes) => {
    if (name === "beam") addBeam(attributes);
    if (name === "ball") {
      addBall(vertexOf(attributes.vindex), numberOf(attributes.r ?? setting("ballradius"), "a ball's radius"));
    }
  };
}
