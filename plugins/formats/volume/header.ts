// The headers of NIfTI-1 and NIfTI-2, which hold the same fields at different places and widths.
import { BacklotError, invalid, type Vec3 } from "../../../plugin.ts";

type Read = (view: DataView, at: number, littleEndian: boolean) => number;

export interface NumberType {
  bytes: number;
  read: Read;
}

const uint8: NumberType = { bytes: 1, read: (view, at) => view.getUint8(at) };
const int16: NumberType = { bytes: 2, read: (view, at, little) => view.getInt16(at, little) };
const int32: NumberType = { bytes: 4, read: (view, at, little) => view.getInt32(at, little) };
const int64: NumberType = { bytes: 8, read: (view, at, little) => Number(view.getBigInt64(at, little)) };
const float32: NumberType = { bytes: 4, read: (view, at, little) => view.getFloat32(at, little) };
const float64: NumberType = { bytes: 8, read: (view, at, little) => view.getFloat64(at, little) };

/** A complex number counts by its magnitude. */
const complex = ({ bytes, read }: NumberType): NumberType => ({
  bytes: 2 * bytes,
  read: (view, at, little) => Math.hypot(read(view, at, little), read(view, at + bytes, little)),
});

/** By datatype code. Those that cannot be drawn have only a name. */
const VOXEL_TYPES: Record<number, NumberType | string> = {
  1: "single bits",
  2: uint8,
  4: int16,
  8: int32,
  16: float32,
  32: complex(float32),
  64: float64,
  128: uint8,
  256: { bytes: 1, read: (view, at) => view.getInt8(at) },
  512: { bytes: 2, read: (view, at, little) => view.getUint16(at, little) },
  768: { bytes: 4, read: (view, at, little) => view.getUint32(at, little) },
  1024: int64,
  1280: { bytes: 8, read: (view, at, little) => Number(view.getBigUint64(at, little)) },
  1536: "128-bit floats",
  1792: complex(float64),
  2048: "pairs of 128-bit floats",
  2304: uint8,
};
const CHANNELS_BY_TYPE: Record<number, number> = { 128: 3, 2304: 4 };
const CHANNELS_BY_INTENT: Record<number, number> = { 2003: 3, 2004: 4 };

const LAYOUTS = [{
  size: 348,
  magic: { at: 344, single: "n+1", pair: "ni1" },
  dim: [40, int16],
  intent: [68, int16],
  datatype: [70, int16],
  pixdim: [76, float32],
  voxOffset: [108, float32],
  scaling: [112, float32],
  display: [124, float32],
  units: [123, uint8],
  formCodes: [252, int16],
  qform: [256, float32],
  sform: [280, float32],
}, {
  size: 540,
  magic: { at: 4, single: "n+2", pair: "ni2" },
  dim: [16, int64],
  intent: [504, int32],
  datatype: [12, int16],
  pixdim: [104, float64],
  voxOffset: [168, int64],
  scaling: [176, float64],
  display: [192, float64],
  units: [500, int32],
  formCodes: [344, int32],
  qform: [352, float64],
  sform: [400, float64],
}] as const;

export const LONGEST_HEADER = LAYOUTS[1].size;
/** The bytes after a header that say whether extensions follow. */
const EXTENDER = 4;
/** A single row of more voxels than this is a list. */
const LONGEST_ROW = 1024;
const MILLIMETRE = 1e-3;
const METRES_BY_UNIT_CODE: Record<number, number> = { 1: 1, 2: MILLIMETRE, 3: 1e-6 };

export interface Header {
  littleEndian: boolean;
  /** In voxels. */
  size: Vec3;
  /** How many volumes of that size the file holds. */
  volumes: number;
  /** The code for what its values stand for. */
  intent: number;
  /** Of one channel. */
  type: NumberType;
  /** 1, or 3 or 4 for colours. */
  channels: number;
  /** Whether each channel is a volume of its own, and does not lie beside the others of its voxel. */
  planar: boolean;
  /** Where the first voxel is, in bytes. */
  offset: number;
  slope: number;
  intercept: number;
  /** cal_min and cal_max: the values to show as black and as white, or zeros. */
  display: number[];
  metresPerUnit: number;
  /** qfac, then a voxel's three sides. */
  pixdim: number[];
  /** Where the file has one: a quaternion's b, c and d, then the first voxel's place. */
  qform?: number[];
  /** Where the file has one: three rows of four. */
  sform?: number[];
}

interface Recognised {
  layout: (typeof LAYOUTS)[number];
  littleEndian: boolean;
  /** Analyze 7.5, which NIfTI-1 grew out of. It has no magic, and other things where NIfTI has intent and placement. */
  isAnalyze: boolean;
}

function recognise(bytes: Uint8Array, view: DataView, paired: boolean): Recognised {
  for (const layout of LAYOUTS) {
    const littleEndian = [true, false].find((little) => bytes.length >= 4 && view.getInt32(0, little) === layout.size);
    if (littleEndian === undefined) continue;
    if (bytes.length < layout.size) invalid("the file ends within its header");
    const { at, single, pair } = layout.magic;
    const magic = new TextDecoder().decode(bytes.subarray(at, at + single.length));
    if (paired) return { layout, littleEndian, isAnalyze: magic !== pair && magic !== single };
    if (magic === single) return { layout, littleEndian, isAnalyze: false };
    if (magic === pair) {
      throw new BacklotError("UNSUPPORTED", "it is the header of an .hdr and .img pair. Give the .img file.");
    }
  }
  invalid(paired ? "its .hdr file is neither NIfTI nor Analyze" : "it is not a NIfTI file");
}

/** The format also serves for tables of numbers, which have no place in space. */
function refuseTables(intent: number, size: Vec3, volumes: number): void {
  const refuse = (content: string): never => {
    throw new BacklotError("UNSUPPORTED", `it holds ${content}, not a volume`);
  };
  if (intent >= 3000 && intent < 3100) refuse("a CIFTI matrix");
  if (intent === 1008 || intent === 1009) refuse("a surface's points or triangles");
  const count = size[0] * size[1] * size[2];
  const longest = Math.max(...size);
  if (count === 1 && volumes > 1) refuse(`${volumes} values at one point, such as a spectrum`);
  // FreeSurfer folds a long row of values into a few, to fit the header's 16 bits.
  const isRow = count === longest || (size[1] === 1 && size[0] > LONGEST_ROW * size[2]);
  if (isRow && longest > LONGEST_ROW) refuse(`a row of ${count} values, such as those of a surface's vertices`);
}

/** `paired` says that the voxels are in a file of their own. */
export function readHeader(bytes: Uint8Array, paired: boolean): Header {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const { layout, littleEndian, isAnalyze } = recognise(bytes, view, paired);
  const field = ([at, type]: readonly [number, NumberType], length = 1): number[] =>
    Array.from({ length }, (_, i) => type.read(view, at + i * type.bytes, littleEndian));
  const niftiField: typeof field = (place, length) => field(place, length).map((value) => isAnalyze ? 0 : value);

  const [rank, ...dim] = field(layout.dim, 8);
  if (rank < 1 || rank > dim.length) invalid(`its header claims ${rank} dimensions, where 1 to 7 are possible`);
  const sides = dim.slice(0, rank);
  // Writers leave a dimension that they do not use at zero.
  const [width, height = 1, depth = 1, ...further] = sides.map((side, axis) => axis > 0 ? side || 1 : side);
  if (Math.min(width, height, depth) < 1) invalid(`its header gives its size as ${sides.join("x")}`);

  const [intent] = niftiField(layout.intent);
  const [code] = field(layout.datatype);
  const volumes = further.reduce((product, side) => product * Math.max(1, side), 1);
  refuseTables(intent, [width, height, depth], volumes);
  const planar = !CHANNELS_BY_TYPE[code] && CHANNELS_BY_INTENT[intent] === volumes;

  const type = VOXEL_TYPES[code] ?? `of the unknown type ${code}`;
  if (typeof type === "string") {
    throw new BacklotError("UNSUPPORTED", `its voxels are ${type}. Save it with one integer or float for each voxel.`);
  }
  const [offset] = field(layout.voxOffset);
  if (!Number.isFinite(offset)) invalid(`its header puts the voxels at byte ${offset}`);

  // Writers say "not scaled" with a slope of zero or NaN.
  const [slope, intercept] = field(layout.scaling, 2).map((value) => Number.isFinite(value) ? value : 0);
  const [qformCode, sformCode] = niftiField(layout.formCodes, 2);
  return {
    littleEndian,
    size: [width, height, depth],
    volumes: planar ? 1 : volumes,
    intent,
    type,
    channels: planar ? volumes : CHANNELS_BY_TYPE[code] ?? 1,
    planar,
    offset: Math.max(Math.trunc(offset), paired ? 0 : layout.size + EXTENDER),
    slope: slope || 1,
    intercept: slope ? intercept : 0,
    display: field(layout.display, 2).reverse(),
    metresPerUnit: METRES_BY_UNIT_CODE[niftiField(layout.units)[0] & 7] ?? MILLIMETRE,
    pixdim: field(layout.pixdim, 4),
    qform: qformCode > 0 ? field(layout.qform, 6) : undefined,
    sform: sformCode > 0 ? field(layout.sform, 12) : undefined,
  };
}
