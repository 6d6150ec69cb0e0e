// Flies over endless terrain. Tiles are files, which loaders bring in around the camera while frames keep coming.
import { Camera, createRenderer, Light, type Model, Scene } from "@backlot/backlot";

const SIDE = 40;
const CELLS = 48;
const REACH = 3;
const SPEED = 14;
const folder = await Deno.makeTempDir({ prefix: "terrain-" });

function heightAt(x: number, z: number): number {
  let height = 0;
  for (let octave = 1; octave <= 16; octave *= 2) {
    const u = x * octave / 45 + 1.7 * octave;
    const v = z * octave / 45 - 2.3 * octave;
    height += 11 / octave * Math.sin(u + 1.3 * Math.sin(v)) * Math.cos(1.1 * v + 1.4 * Math.sin(0.7 * u));
  }
  return Math.max(height, -6);
}

const colorAt = (height: number): string =>
  height <= -6
    ? "40 90 130"
    : height < -5
    ? "190 175 130"
    : height < 5
    ? "80 120 55"
    : height < 11
    ? "115 100 85"
    : "240 240 245";

/** Stands in for a download: writes one tile as a PLY file. */
async function fetchTile(column: number, row: number): Promise<string> {
  const vertices: string[] = [];
  const faces: string[] = [];
  for (let i = 0; i < (CELLS + 1) ** 2; i++) {
    const across = i % (CELLS + 1);
    const down = Math.floor(i / (CELLS + 1));
    const x = SIDE * (column + across / CELLS);
    const z = SIDE * (row + down / CELLS);
    const y = heightAt(x, z);
    const normal = [
      heightAt(x - 0.5, z) - heightAt(x + 0.5, z),
      1,
      heightAt(x, z - 0.5) - heightAt(x, z + 0.5),
    ];
    vertices.push(`${[x, y, z, ...normal].map((value) => value.toFixed(3)).join(" ")} ${colorAt(y)}`);
    if (across < CELLS && down < CELLS) faces.push(`4 ${i} ${i + CELLS + 1} ${i + CELLS + 2} ${i + 1}`);
  }
  const properties = [
    ..."x y z nx ny nz".split(" ").map((name) => `float ${name}`),
    "uchar red",
    "uchar green",
    "uchar blue",
  ];
  const header = [
    "ply",
    "format ascii 1.0",
    `element vertex ${vertices.length}`,
    ...properties.map((property) => `property ${property}`),
  ];
  const path = `${folder}/${crypto.randomUUID()}.ply`;
  await Deno.writeTextFile(
    path,
    [
      ...header,
      `element face ${faces.length}`,
      "property list uchar int vertex_indices",
      "end_header",
      ...vertices,
      ...faces,
      "",
    ].join("\n"),
  );
  return path;
}

await using renderer = await createRenderer({ size: [800, 450], loaders: 2, window: { title: "terrain" } });
const scene = new Scene({ background: "#b9d3ea", exposure: 0.7 });
scene.add(new Light("directional", { position: [2, 1.2, 1], target: [0, 0, 0], intensity: 3, color: "#fff1dc" }));
const camera = new Camera({ fov: 50, position: [0, 34, 0], target: [0, 0, -60] });
const tiles = new Map<string, { stop: AbortController; model?: Model }>();

async function bringIn(key: string, column: number, row: number, priority: number): Promise<void> {
  const tile = tiles.getOrInsert(key, { stop: new AbortController() });
  const path = await fetchTile(column, row);
  try {
    tile.model = scene.add(await renderer.load(path, { priority, signal: tile.stop.signal }));
  } catch (error) {
    if (!tile.stop.signal.aborted && !renderer.closed) throw error;
  } finally {
    await Deno.remove(path).catch(() => {});
  }
}

renderer.window.on("tick", (seconds) => {
  camera.position = [0, 34, camera.position[2] - SPEED * seconds];
  const here = Math.floor(camera.position[2] / SIDE);
  const wanted = Array.from(
    { length: 2 * REACH * (REACH + 2) },
    (_, i) => [i % (2 * REACH) - REACH, here - Math.floor(i / (2 * REACH))],
  );
  // One new tile a tick keeps this thread free.
  const missing = wanted.find((place) => !tiles.has(String(place)));
  if (missing) bringIn(String(missing), missing[0], missing[1], -Math.hypot(missing[0], missing[1] - here));
  for (const [key, { stop, model }] of tiles) {
    if (wanted.some((place) => String(place) === key)) continue;
    stop.abort();
    model?.dispose();
    tiles.delete(key);
  }
});
renderer.window.on("key", () => renderer.close());
renderer.window.show(scene, camera);
await renderer.window.closed;
await Deno.remove(folder, { recursive: true });
