// The gallery's path-traced picture.
import {
  box,
  Camera,
  Environment,
  euler,
  Material,
  Mesh,
  Node,
  Scene,
  sphere,
  Standard,
  torus,
  type Vec3,
} from "@backlot/backlot";
import { lathe, rounded } from "../model/shapes.ts";
import type { Shot } from "./scenes.ts";

const clear = (values: Record<string, number | string>): Material =>
  new Material(Standard, { _Transmission: 1, _Smoothness: 1, _Thickness: 1, ...values });

/** A table, two rings of facets and a point. With no normals, its faces are flat. */
function gem(): Mesh {
  const SIDES = 8;
  const rings = [[0, 0.32], [0.56, 0.32], [1, 0], [0.52, -0.44], [0, -0.86]];
  const corner = (ring: number, step: number): number[] => {
    const [radius, height] = rings[ring];
    const angle = 2 * Math.PI * (step + ring / 2) / SIDES;
    return [radius * Math.sin(angle), height, radius * Math.cos(angle)];
  };
  const positions: number[] = [];
  for (let ring = 0; ring < rings.length - 1; ring++) {
    for (let step = 0; step < SIDES; step++) {
      positions.push(...corner(ring, step), ...corner(ring + 1, step), ...corner(ring, step + 1));
      positions.push(...corner(ring, step + 1), ...corner(ring + 1, step), ...corner(ring + 1, step + 1));
    }
  }
  return new Mesh({ positions: Float32Array.from(positions) });
}

/** A drink, a gem, a gold ring and a lacquered ball before a wall, lit by a soft box. */
export function photograph(): Shot {
  const scene = new Scene({
    technique: "path",
    background: "environment",
    environment: new Environment(undefined, { intensity: 0.5 }),
    settings: { path: { noise: 2 } },
  });
  const add = (mesh: Mesh, material: Material, position: Vec3, more = {}): Node =>
    scene.add(new Node({ mesh, material, position, ...more }));
  const turned = (outline: number[][]): Mesh => new Mesh(lathe(rounded(outline, 2), 64));
  const plaster = (_Color: string): Material => new Material(Standard, { _Color, _Specular: 0 });
  add(box(), plaster("#b9b0a2"), [0, -0.05, 0], { scale: [14, 0.1, 10] });
  add(box(), plaster("#2f5558"), [0, 1.2, -1.6], { scale: [14, 2.4, 0.1] });
  const lamp = new Material(Standard, { _Color: "black", _EmissionColor: "#fff1dc", _EmissionStrength: 16 });
  add(box(), lamp, [-3.6, 3, 0.2], { scale: [0.02, 1.8, 1.8], rotation: euler(0, 0, -40) });

  const inner = [[0, 0.2], [0.36, 0.2], [0.39, 0.24], [0.43, 1.06], [0.43, 1.1]];
  const outer = [[0.47, 1.1], [0.47, 1.06], [0.43, 0.05], [0.42, 0.002], [0.38, 0.002], [0, 0.002]];
  add(turned([...inner, ...outer]), clear({}), [-1.25, 0, -0.1]);
  // The drink reaches a little into the glass, so that no air lies between them.
  const drink = [[0, 0.66], [0.4, 0.66], [0.425, 0.66], [0.425, 0.63], [0.4, 0.22], [0.38, 0.18], [0.34, 0.18], [
    0,
    0.18,
  ]];
  add(turned(drink), clear({ _Ior: 1.35, _AttenuationColor: "#ffb347", _AttenuationDistance: 0.6 }), [-1.25, 0, -0.1]);
  add(gem(), clear({ _Ior: 2.42, _Dispersion: 0.36 }), [-0.2, 0.265, 0.6], { scale: 0.4, rotation: euler(41, -25, 0) });
  const gold = new Material(Standard, { _Color: [1, 0.71, 0.29], _Metallic: 1, _Smoothness: 0.85 });
  add(torus({ radius: 0.44, tube: 0.11, segments: 96 }), gold, [0.6, 0.55, -0.3], { rotation: euler(90, -30, 0) });
  const lacquer = new Material(Standard, { _Color: "#b3101c", _Smoothness: 0.3, _Clearcoat: 1 });
  add(sphere({ radius: 0.34, segments: 64 }), lacquer, [1.45, 0.34, 0.35]);
  return { scene, camera: new Camera({ position: [0, 2, 6], target: [0, 0.45, 0], fov: 16.5 }) };
}
