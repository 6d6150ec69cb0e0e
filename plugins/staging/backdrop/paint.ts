import { Material, RADIANS_PER_DEGREE, Shader, type Shot, Texture } from "../../../plugin.ts";
import fragment from "./backdrop.glsl" with { type: "text" };
import { readGradient } from "./gradient.ts";

const BACKDROP = new Shader({ name: "Picture or gradient", fragment, keywords: ["DISPLAY_COLORS", "PICTURE"] });

/** Gives what makes a picture or a gradient the shot's background. */
export function painterFor({ scene, size, use }: Shot): (background: string | Texture) => void {
  const material = use(
    new Material(BACKDROP, { mode: "Transparent", keywords: ["DISPLAY_COLORS"], uFrameShape: size }),
  );
  return (background) => {
    scene.background = material;
    if (background instanceof Texture) {
      material.enableKeyword("PICTURE").setTexture("uPicture", background, { wrap: "clamp" });
      return;
    }
    const { angle, colors, places } = readGradient(background);
    const way = angle === undefined ? [0, 0] : [Math.sin, Math.cos].map((part) => part(angle * RADIANS_PER_DEGREE));
    material.disableKeyword("PICTURE").setVector("uWay", way).setInt("uStops", places.length);
    material.setVectorArray("uColors", colors).setFloatArray("uPlaces", places);
  };
}
