// Draws the manual's gallery, and the strip of it that the README shows.
// Usage: deno run -A examples/gallery.ts [FOLDER] [SIDE]
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import sharp from "sharp";
import { createRenderer, render, type Size } from "@backlot/backlot";
import { drawPasses } from "./gallery/passes.ts";
import { photograph } from "./gallery/photograph.ts";
import { BACKDROP, glass, glow, instances, metal, shader } from "./gallery/scenes.ts";
import { shellScan } from "./gallery/shell_scan.ts";

const [folder = "out/gallery", side = "480"] = Deno.args;
const size: Size = [+side, +side];
const quality = 88;
const STRIP = ["product", "instances", "glass", "bloom", "metal"];
const pathOf = (name: string): string => join(folder, `${name}.webp`);

const lamp = fileURLToPath(new URL("lamp.glb", import.meta.url));
await render({ input: lamp, output: pathOf("product"), shadow: true, background: BACKDROP, size, quality });

await using renderer = await createRenderer({ size });
const volume = await shellScan(renderer);
const shots = {
  metal: await metal(),
  glass: await glass(),
  shader: shader(),
  instances: instances(),
  bloom: glow(),
  volume,
};
for (const [name, { scene, camera }] of Object.entries(shots)) {
  await renderer.save(pathOf(name), scene, camera, { quality });
}
const traced = photograph();
await renderer.save(pathOf("photograph"), traced.scene, traced.camera, {
  quality,
  size: [Math.ceil(+side * 5 / 3), Math.ceil(+side * 2 / 3)],
});
await (await drawPasses(renderer, lamp)).webp({ quality, smartSubsample: true }).toFile(pathOf("passes"));

const tiles = await Promise.all(
  STRIP.map((name) => sharp(pathOf(name)).resize(Math.ceil(+side * 2 / 3)).png().toBuffer()),
);
await sharp(tiles, { join: { across: tiles.length } }).webp({ quality: 84, smartSubsample: true }).toFile(
  pathOf("strip"),
);
