import { Material, Shader, type Shot, Texture } from "../../../plugin.ts";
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
    const { isRadial, origin, reach, colors, places } = readGradient(background, size);
    material.disableKeyword("PICTURE").setInt("uRadial", Number(isRadial)).setInt("uStops", places.length);
    material.setVector("uOrigin", origin).setVector("uReach", reach);
    material.setVectorArray("uColors", colors).setFloatArray("uPlaces", places);
  };
}
