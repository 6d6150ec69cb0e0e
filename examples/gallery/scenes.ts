// The gallery's scenes, each with its camera.
import {
  box,
  Camera,
  Environment,
  euler,
  groundShadow,
  Instances,
  Light,
  loadPreset,
  Material,
  Mesh,
  Node,
  Scene,
  Shader,
  sphere,
  Standard,
  torus,
  type Vec3,
} from "@backlot/backlot";
import { lathe, rounded } from "../model/shapes.ts";

export interface Shot {
  scene: Scene;
  camera: Camera;
}

export const BACKDROP = "#eceae6";

const preset = (name: string): Promise<Material> => loadPreset(new URL(`../presets/${name}.json`, import.meta.url));

function onGround(scene: Scene, azimuth: number, elevation: number): Shot {
  scene.add(groundShadow(scene));
  return { scene, camera: Camera.framing(scene, { azimuth, elevation }) };
}

/** Polished gold, satin steel and clear-coated paint, from presets. */
export async function metal(): Promise<Shot> {
  const [gold, steel, paint] = await Promise.all(["gold", "steel", "car_paint"].map(preset));
  const scene = new Scene({ background: BACKDROP, exposure: 1.4 });
  const ring = torus({ radius: 0.62, tube: 0.23, segments: 128 });
  scene.add(new Node({ mesh: ring, material: gold, position: [0, 0.85, -0.3], rotation: euler(90, 25, 0) }));
  scene.add(new Node({ mesh: sphere({ radius: 0.4 }), material: steel, position: [-0.55, 0.4, 0.65] }));
  scene.add(new Node({ mesh: sphere({ radius: 0.29 }), material: paint, position: [0.55, 0.29, 0.55] }));
  return onGround(scene, 0, 18);
}

/** A drink in a bottle, with a tumbler before it and a striped ball behind. */
export async function glass(): Promise<Shot> {
  const scene = new Scene({ background: BACKDROP, exposure: 1.3 });
  scene.add(
    new Node({ mesh: sphere({ radius: 0.55 }), material: await preset("candy"), position: [0.36, 0.55, -1.4] }),
  );
  const turned = (outline: number[][], material: Material, position: Vec3): Node =>
    scene.add(new Node({ mesh: new Mesh(lathe(rounded(outline), 96)), material, position }));
  const clear = (_Color: string, _Thickness: number, _Ior = 1.5): Material =>
    new Material(Standard, { _Transmission: 1, _Smoothness: 1, _Color, _Thickness, _Ior });
  /** A closed round body with softened edges. */
  const drum = (radius: number, bottom: number, top: number, edge = 0.04): number[][] => [
    [0, top],
    [radius - edge, top],
    [radius, top],
    [radius, top - edge],
    [radius, bottom + edge],
    [radius, bottom],
    [radius - edge, bottom],
    [0, bottom],
  ];
  const bottle: Vec3 = [-0.25, 0, -0.35];
  const tumbler: Vec3 = [0.36, 0, 0.62];
  const neck = [[0, 1.85], [0.17, 1.85], [0.17, 1.76], [0.13, 1.74], [0.13, 1.4], [0.55, 1.25], [0.55, 0.9]];
  turned([...neck, ...drum(0.55, 0, 1, 0.1).slice(4)], clear("#e4f3ee", 0.08), bottle);
  turned(drum(0.49, 0.1, 0.9), clear("#ffc062", 0.3, 1.35), bottle);
  turned(
    drum(0.15, 1.84, 2.04),
    new Material(Standard, { _Color: "#e8bd72", _Metallic: 1, _Smoothness: 0.75 }),
    bottle,
  );
  const wall = [[0, 0.14], [0.33, 0.14], [0.33, 0.2], [0.35, 0.74], [0.35, 0.78], [0.38, 0.78], [0.38, 0.74]];
  turned([...wall, ...drum(0.36, 0, 1).slice(4)], clear("#e6f3fa", 0.1), tumbler);
  turned(drum(0.32, 0.15, 0.42, 0.02), clear("#ffc062", 0.3, 1.35), tumbler);
  scene.add(
    new Node({ mesh: sphere({ radius: 0.22 }), material: clear("#7fe0dc", 0.44), position: [-0.52, 0.22, 0.6] }),
  );
  return onGround(scene, 0, 16);
}

/** A sphere that a surface shader has ribbed and coloured. */
export function shader(): Shot {
  const ribbed = new Shader({
    name: "ribbed",
    properties: { _Crest: { type: "color", default: "#ffc857" }, _Trough: { type: "color", default: "#b3261e" } },
    includes: {
      "ribs.glsl": `
        float rib(vec3 direction) {
          return sin(11.0 * atan(direction.z, direction.x) + 9.0 * direction.y) * (1.0 - direction.y * direction.y);
        }`,
    },
    displace: `
      #include "ribs.glsl"
      vec3 raised(vec3 p) { return normalize(p) * (0.5 + 0.05 * rib(normalize(p))); }
      void displace(inout Vertex v) {
        vec3 across = 0.002 * normalize(cross(v.normal, vec3(0.01, 1.0, 0.0))), along = cross(v.normal, across);
        v.position = raised(v.normal);
        v.normal = normalize(cross(raised(v.normal + across) - v.position, raised(v.normal + along) - v.position));
      }`,
    surface: `
      #include <standard>
      #include "ribs.glsl"
      void surface(inout Surface s) {
        float height = 0.5 + 0.5 * rib(normalize(s.localPosition));
        s.color *= mix(_Trough, _Crest, height * height);
        Pbr m = defaultPbr(s);
        m.roughness = 0.22;
        m.occlusion = mix(0.5, 1.0, height);
        shade(s, m);
      }`,
  });
  const scene = new Scene({ background: BACKDROP });
  scene.add(new Node({ mesh: sphere({ segments: 320 }), material: new Material(ribbed) }));
  scene.add(groundShadow(scene));
  return { scene, camera: Camera.framing(scene, { elevation: 28, margin: 0.17 }) };
}

/** 3,600 columns under a low sun. */
export function instances(): Shot {
  const side = 60;
  const columns = new Instances(side * side, (index) => {
    const x = index % side - side / 2;
    const z = Math.floor(index / side) - side / 2;
    const distance = Math.hypot(x, z);
    const level = (0.5 + 0.5 * Math.cos(0.5 * distance)) * Math.exp(-distance / 22);
    const height = 0.5 + 10 * level;
    const color = [0.02 + 1.1 * level ** 1.5, 0.22 + 0.1 * level, 0.38 * (1 - level)];
    return { position: [x, height / 2, z], scale: [0.88, height, 0.88], color };
  });
  const scene = new Scene({ background: "#06141c", environment: new Environment(undefined, { intensity: 0.45 }) });
  scene.add(new Node({ mesh: box(), material: new Material(Standard), instances: columns }));
  scene.add(
    new Light("directional", {
      position: [-3, 2.5, 2],
      target: [0, 0, 0],
      color: "#ffe9c9",
      intensity: 4,
      shadow: true,
    }),
  );
  return { scene, camera: new Camera({ position: [21, 49, 26], target: [1.5, 3, 1.9] }) };
}

/** Rings that are brighter than white, around a dark ball. */
export function glow(): Shot {
  const scene = new Scene({
    background: "#0b0d18",
    environment: new Environment(undefined, { intensity: 0.25 }),
    settings: { bloom: { intensity: 0.9, radius: 0.2 } },
  });
  scene.add(new Node({ mesh: sphere(), material: new Material(Standard, { _Color: "#303650", _Smoothness: 0.6 }) }));
  for (const [index, color] of ["#ff3d81", "#29c7ff", "#ffa62b"].entries()) {
    const material = new Material(Standard, { _Color: "black", _EmissionColor: color, _EmissionStrength: 7 });
    const mesh = torus({ radius: 0.95, tube: 0.012, segments: 128 });
    const orbit = scene.add(new Node({ rotation: euler(0, 0, 60 * index + 15) }));
    const ring = orbit.add(new Node({ mesh, material, rotation: euler(22, 0, 0) }));
    const position: Vec3 = [0.95 * Math.cos(0.7 + 1.1 * index), 0, 0.95 * Math.sin(0.7 + 1.1 * index)];
    ring.add(new Node({ mesh: sphere({ radius: 0.05 }), material, position }));
    ring.add(new Light("point", { position, color, intensity: 5 }));
  }
  return { scene, camera: Camera.framing(scene, { azimuth: 0, elevation: 0, margin: 0.12 }) };
}
