// Draws the manual's figures: strips that show what a flag changes. figures/list.ts says what is in each.
// Usage: deno run -A examples/figures.ts [FOLDER] [SIDE] [NAME...]
import { Buffer } from "node:buffer";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";
import { render } from "@backlot/backlot";
import { type Figure, FIGURES } from "./figures/list.ts";

const [folder = "out/figures", sideText = "200", ...names] = Deno.args;
const side = Number(sideText);
const LABEL_HEIGHT = Math.ceil(side / 8);
const PAPER = "#eceae6";
const ID_COLORS = [[255, 200, 87], [231, 76, 92], [63, 181, 176], [130, 120, 240], [140, 205, 90], [245, 140, 60], [
  90,
  160,
  240,
]];

/** A data pass is a 16-bit PNG that looks black, so ids get colours and depth is stretched, with the nearest white. */
async function forTheEye(png: Uint8Array, pass: string): Promise<Uint8Array> {
  if (!["depth", "id", "object", "class"].includes(pass)) return png;
  const bytes = await sharp(png).toColourspace("grey16").raw({ depth: "ushort" }).toBuffer();
  const values = new Uint16Array(new Uint8Array(bytes).buffer);
  const seen = values.filter((value) => value > 0).sort();
  const near = seen[0];
  const far = seen.at(-1)!;
  const pixels = [...values].flatMap((value) => {
    if (value === 0) return [0, 0, 0];
    if (pass !== "depth") return ID_COLORS[value % ID_COLORS.length];
    return Array(3).fill(255 - 200 * (value - near) / (far - near));
  });
  return sharp(Uint8Array.from(pixels), { raw: { width: side, height: side, channels: 3 } }).png().toBuffer();
}

function withLabel(png: Uint8Array, label: string): Promise<Uint8Array> {
  const text = `<svg width="${side}" height="${LABEL_HEIGHT}">
    <rect width="100%" height="100%" fill="white"/>
    <text x="50%" y="70%" text-anchor="middle" font-family="monospace" font-size="${side / 16}">${label}</text>
  </svg>`;
  return sharp(png).flatten().extend({ bottom: LABEL_HEIGHT })
    .composite([{ input: Buffer.from(text), gravity: "south" }]).png().toBuffer();
}

async function drawTiles({ input, options, tiles }: Figure): Promise<Uint8Array[]> {
  const drawn: Uint8Array[] = [];
  for (const [label, tile] of Object.entries(tiles)) {
    const job = { input, background: PAPER, metadata: false, ...options, ...tile };
    const { files } = await render({ ...job, size: [side, side], format: "png", output: undefined });
    for (const [index, { bytes }] of files.entries()) {
      const picture = await forTheEye(bytes, String(tile.pass));
      drawn.push(await withLabel(picture, files.length > 1 ? `${label} ${index}` : label));
    }
  }
  return drawn;
}

await mkdir(folder, { recursive: true });
for (const name of names.length > 0 ? names : Object.keys(FIGURES)) {
  const tiles = await drawTiles(FIGURES[name]);
  await sharp(tiles, { join: { across: tiles.length, shim: 4, background: "white" } })
    .webp({ quality: 88, smartSubsample: true }).toFile(join(folder, `${name}.webp`));
}
