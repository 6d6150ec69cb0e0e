import { type Graph, type Pass, refuse, type Vec3 } from "../../../plugin.ts";
import environmentGlsl from "./environment.glsl" with { type: "text" };

const lightingPass: Pass = {
  name: "environment",
  writes: ["uEnvironment", "uEnvironmentSettings"],
  once: true,
  when: ({ environment }) => environment !== undefined,
  keywords: ["ENVIRONMENT"],
  async run({ view, texture, write }) {
    const { lighting, rotation, intensity, blur } = view.environment!;
    const angle = rotation * Math.PI / 180;
    write("uEnvironment", await texture(lighting));
    write("uEnvironmentSettings", [Math.cos(angle), Math.sin(angle), intensity, blur]);
  },
};

const panoramaPass: Pass = {
  name: "panorama",
  writes: ["uPanorama"],
  once: true,
  when: ({ environment }) => environment?.panorama !== undefined,
  keywords: ({ environment }) => environment!.blur > 0 ? ["BLURRED_SKY"] : [],
  async run({ view, texture, write }) {
    write("uPanorama", { texture: await texture(view.environment!.panorama!), sampling: { wrapU: "repeat" } });
  },
};

/** What `scene.settings.environmentGround` holds. */
interface Ground {
  /** The point of the ground that the panorama was taken above. */
  center: Vec3;
  height: number;
  /** Of the dome that the rest is laid on. */
  radius: number;
}

const groundPass: Pass = {
  name: "panorama's ground",
  writes: ["uEnvironmentGround"],
  once: true,
  when: ({ environment, settings }) => environment?.panorama !== undefined && settings.environmentGround !== undefined,
  keywords: ["GROUNDED_SKY"],
  run({ view: { settings, viewpoint }, write }) {
    const { center, height, radius } = settings.environmentGround as Ground;
    if (!(center?.length === 3 && height > 0 && radius > height)) {
      refuse("settings.environmentGround takes a center, a height above 0 and a greater radius");
    }
    const [x, y, z] = center.map((value, axis) => value - viewpoint.position[axis]);
    write("uEnvironmentGround", [x, y + height, z, 0, height, radius, 0, 0]);
  },
};

export function addPasses(graph: Graph): void {
  graph.add(groundPass);
  graph.include("environment", environmentGlsl);
  graph.add(lightingPass);
  graph.add(panoramaPass);
}
