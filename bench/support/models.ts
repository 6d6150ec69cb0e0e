// Generates .glb files of a wanted size. Each lies in the square from -1 to 1 and faces +Z.
import { Document, type Mesh, NodeIO, type Primitive } from "@gltf-transform/core";
import { KHRMaterialsUnlit } from "@gltf-transform/extensions";
import sharp from "sharp";

/** A vertex of 32 bytes and six indices of 4. */
const BYTES_PER_CELL = 56;
const TILES_ACROSS = 4;
const TEXTURE_SIDE = 2048;

function newDocument(): Document {
  const document = new Document();
  document.createBuffer();
  document.getRoot().setDefaultScene(document.createScene());
  return document;
}

const encode = (document: Document): Promise<Uint8Array> =>
  new NodeIO().registerExtensions([KHRMaterialsUnlit]).writeBinary(document);

/** A rippled square, cut into `cells` along each side. */
function sheet(document: Document, cells: number, [left, top]: number[], width: number): Primitive {
  const side = cells + 1;
  const [positions, normals, uvs] = [3, 3, 2].map((components) => new Float32Array(components * side * side));
  const indices = new Uint32Array(6 * cells * cells);
  for (let i = 0; i < side * side; i++) {
    const column = i % side;
    const row = Math.floor(i / side);
    const u = column / cells;
    const v = row / cells;
    const slope = 0.4 * Math.cos(20 * u);
    positions.set([left + width * u, top - width * v, 0.02 * width * Math.sin(20 * u)], 3 * i);
    normals.set([-slope / Math.hypot(slope, 1), 0, 1 / Math.hypot(slope, 1)], 3 * i);
    uvs.set([u, v], 2 * i);
    if (column < cells && row < cells) indices.set([i, i + side, i + 1, i + 1, i + side, i + side + 1], 6 * (i - row));
  }
  const [buffer] = document.getRoot().listBuffers();
  return document.createPrimitive()
    .setAttribute("POSITION", document.createAccessor("", buffer).setType("VEC3").setArray(positions))
    .setAttribute("NORMAL", document.createAccessor("", buffer).setType("VEC3").setArray(normals))
    .setAttribute("TEXCOORD_0", document.createAccessor("", buffer).setType("VEC2").setArray(uvs))
    .setIndices(document.createAccessor("", buffer).setArray(indices));
}

function place(document: Document, mesh: Mesh, x = 0, y = 0): void {
  document.getRoot().getDefaultScene()!.addChild(document.createNode().setMesh(mesh).setTranslation([x, y, 0]));
}

/** Gradients under grain, which compress about as well as a photograph. */
function grainyJpeg(tile: number): Promise<Uint8Array> {
  const data = new Uint8Array(3 * TEXTURE_SIDE ** 2);
  for (let i = 0, random = tile; i < TEXTURE_SIDE ** 2; i++) {
    random = Math.imul(random, 1664525) + 1013904223;
    const grain = random >>> 26;
    data[3 * i] = grain + 190 * (i % TEXTURE_SIDE) / TEXTURE_SIDE;
    data[3 * i + 1] = grain + 190 * i / TEXTURE_SIDE ** 2;
    data[3 * i + 2] = grain + 12 * tile;
  }
  return sharp(data, { raw: { width: TEXTURE_SIDE, height: TEXTURE_SIDE, channels: 3 } }).jpeg({ quality: 92 })
    .toBuffer();
}

/** Like a scan: unlit tiles that each have a 2048² JPEG, and enough triangles to fill the rest of `bytes`. */
export async function scanModel(bytes: number, tiles: number): Promise<Uint8Array> {
  const document = newDocument();
  const unlit = document.createExtension(KHRMaterialsUnlit).createUnlit();
  const width = 2 / TILES_ACROSS;
  for (let tile = 0; tile < tiles; tile++) {
    const image = await grainyJpeg(tile);
    const material = document.createMaterial().setExtension("KHR_materials_unlit", unlit)
      .setBaseColorTexture(document.createTexture().setMimeType("image/jpeg").setImage(image));
    const cells = Math.round(Math.sqrt((bytes / tiles - image.length) / BYTES_PER_CELL) - 0.5);
    const corner = [width * (tile % TILES_ACROSS) - 1, 1 - width * Math.floor(tile / TILES_ACROSS)];
    place(document, document.createMesh().addPrimitive(sheet(document, cells, corner, width).setMaterial(material)));
  }
  return encode(document);
}

/** One mesh of about this many triangles. */
export function modelOfTriangles(triangles: number): Promise<Uint8Array> {
  const document = newDocument();
  place(document, document.createMesh().addPrimitive(sheet(document, Math.ceil(Math.sqrt(triangles / 2)), [-1, 1], 2)));
  return encode(document);
}

/** Nodes called `part0` and so on, all at the origin, each a sheet of its own. */
export function modelOfParts(parts: number): Promise<Uint8Array> {
  const document = newDocument();
  for (let i = 0; i < parts; i++) place(document, document.createMesh().addPrimitive(sheet(document, 8, [0, 0], 0.9)));
  document.getRoot().listNodes().forEach((node, index) => node.setName(`part${index}`));
  return encode(document);
}

/** This many nodes, which share one quad. */
export function modelOfNodes(nodes: number): Promise<Uint8Array> {
  const document = newDocument();
  const across = Math.ceil(Math.sqrt(nodes));
  const mesh = document.createMesh().addPrimitive(sheet(document, 1, [-1, 1], 1.6 / across));
  for (let i = 0; i < nodes; i++) {
    place(document, mesh, 2 * (i % across) / across, -2 * Math.floor(i / across) / across);
  }
  return encode(document);
}
