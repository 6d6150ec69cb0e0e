// A made-up CT scan of a head: soft tissue, a skull with eye sockets, two ventricles and two implants.
const SIDE = 72;
const HEADER_BYTES = 352;
const AIR = -1000;

/** Its middle, its radii and its value in Hounsfield units. The grid runs from -1 to 1 along right, anterior and up. */
type Ellipsoid = [middle: number[], radii: number[], value: number];

/** Each is painted over those before it. */
const ELLIPSOIDS: Ellipsoid[] = [
  [[0, 0, 0], [0.72, 0.86, 0.9], 60],
  [[0, 0.82, -0.2], [0.12, 0.16, 0.24], 60],
  [[0, 0, 0], [0.64, 0.78, 0.82], 700],
  [[0, 0, 0], [0.56, 0.7, 0.74], 120],
  [[-0.26, 0.62, 0.1], [0.18, 0.22, 0.17], 20],
  [[0.26, 0.62, 0.1], [0.18, 0.22, 0.17], 20],
  [[-0.16, -0.05, 0.1], [0.1, 0.32, 0.2], -40],
  [[0.16, -0.05, 0.1], [0.1, 0.32, 0.2], -40],
  [[0.32, -0.35, 0.1], [0.1, 0.1, 0.1], 1800],
  [[-0.2, 0.1, -0.4], [0.06, 0.3, 0.06], 1800],
];

function valueAt(place: number[]): number {
  let value = AIR;
  for (const [middle, radii, inner] of ELLIPSOIDS) {
    const distance = Math.hypot(...place.map((coordinate, axis) => (coordinate - middle[axis]) / radii[axis]));
    const voxelsInside = (1 - distance) * Math.min(...radii) * SIDE / 2;
    value += (inner - value) * Math.min(1, Math.max(0, 0.5 + voxelsInside / 2));
  }
  return value;
}

/** A NIfTI-1 file of 16-bit integers, in voxels of 3 mm. */
export function phantom(): Uint8Array<ArrayBuffer> {
  const file = new DataView(new ArrayBuffer(HEADER_BYTES + 2 * SIDE ** 3));
  file.setInt32(0, 348); // sizeof_hdr
  [3, SIDE, SIDE, SIDE].forEach((value, i) => file.setInt16(40 + 2 * i, value)); // dim
  file.setInt16(70, 4); // datatype
  file.setInt16(72, 16); // bitpix
  [1, 3, 3, 3].forEach((value, i) => file.setFloat32(76 + 4 * i, value)); // pixdim
  file.setFloat32(108, HEADER_BYTES); // vox_offset
  file.setInt16(252, 1); // qform_code
  const bytes = new Uint8Array(file.buffer);
  bytes.set(new TextEncoder().encode("n+1"), 344); // magic
  for (let i = 0; i < SIDE ** 3; i++) {
    const voxel = [i % SIDE, Math.floor(i / SIDE) % SIDE, Math.floor(i / SIDE ** 2)];
    file.setInt16(HEADER_BYTES + 2 * i, valueAt(voxel.map((index) => (2 * index + 1) / SIDE - 1)));
  }
  return bytes;
}
