// Finds the cameras in a calibration, under the names that OpenCV, ROS, Kalibr, BOP and a rig's own list give.
import {
  about,
  Camera,
  euler,
  identity,
  invalid,
  invert,
  mat4,
  type Matrix,
  multiply,
  quote,
  type Size,
  toVec3,
} from "../../../plugin.ts";
import { lensOf, offsetOf, type RigCamera, UNTURNED } from "./cameras.ts";

/** One of a ROS stereo pair's files says where its camera lies from the rectified left one. */
export type Found = Partial<RigCamera> & { rectified?: { R: number[][]; t: number[] } };

const NAMES = {
  K: ["k", "cameramatrix", "m", "mtx", "intrinsicmatrix", "intrinsics", "camk"],
  dist: ["dist", "d", "distortioncoefficients", "distortioncoeffs", "distcoeffs", "distcoeff", "distortion"],
  model: ["projection", "distortionmodel"],
  size: ["size", "resolution", "imagesize"],
  width: ["width", "imagewidth", "w"],
  height: ["height", "imageheight", "h"],
};
const COEFFICIENTS = {
  pinhole: ["k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"],
  fisheye: ["k1", "k2", "k3", "k4"],
};
const MODELS = {
  pinhole: /^(|none|pinhole|plumb_?bob|rational_polynomial|rad-?tan|radial-tangential|brown.?conrady)$/i,
  fisheye: /^(fisheye|equi(distant)?|kannala.?brandt\d?)$/i,
};

/** A document's values by names without case or punctuation, since each tool spells them in its own way. */
class Fields {
  readonly #values: Map<string, [key: string, value: unknown]>;
  readonly #asked = new Set<string>();

  constructor(document: unknown) {
    const plain = (key: string): string => key.replace(/^camera\d?\./i, "").replace(/[\W_]/g, "").toLowerCase();
    this.#values = new Map(Object.entries(Object(document)).map((entry) => [plain(entry[0]), entry]));
  }

  get(...names: string[]): unknown {
    for (const name of names) this.#asked.add(name);
    return names.map((name) => this.#values.get(name)?.[1]).find((value) => value !== undefined);
  }

  /** OpenCV and ROS keep a matrix's under `data`. */
  numbers(names: string[], ...counts: number[]): number[] | undefined {
    const value = this.get(...names);
    if (value === undefined) return undefined;
    const numbers = [Object(value).data ?? value].flat(3);
    if (numbers.every(Number.isFinite) && (counts.length === 0 || counts.includes(numbers.length))) return numbers;
    const [key] = this.#values.get(names.find((name) => this.#values.has(name))!)!;
    const wanted = counts[0] === 1 ? "a number" : `${counts.join(" or ")} numbers`.trim();
    invalid(`${quote(key)} must be ${wanted}`);
  }

  /** Those that nothing has asked for. */
  get unread(): string[] {
    return [...this.#values].filter(([name]) => !this.#asked.has(name)).map(([, [key]]) => key);
  }
}

const rowsOf = (numbers: number[], length = 3): number[][] =>
  [0, 1, 2].map((row) => numbers.slice(length * row, length * row + 3));

/** `endings` tell the cameras of one of OpenCV's stereo calibrations apart, as in M1 and D1. */
function lensIn(fields: Fields, endings = [""]): Found {
  const named = (names: string[]): string[] => names.flatMap((name) => endings.map((ending) => name + ending));
  const scalar = (name: string): number | undefined => fields.numbers([name], 1)?.[0];
  // Beside fx, K1 is a coefficient and no matrix.
  const given = scalar("fx") === undefined
    ? fields.numbers(named(NAMES.K), 9, 4)
    : ["fx", "fy", "cx", "cy"].map((name) => scalar(name) ?? invalid(`it has "fx" and no ${quote(name)}`));
  const [width, height] = fields.numbers(NAMES.size, 2) ??
    [NAMES.width, NAMES.height].map((names) => fields.numbers(names, 1)?.[0]);
  const size = width === undefined ? undefined : [width, height] as Size;
  if (size?.some((side) => !(Number.isInteger(side) && side > 0))) {
    invalid("its picture's size is not two whole numbers");
  }
  if (!given) return { size };
  const [fx, fy, cx, cy] = given;
  if (fx === 0) invalid("its K is all zeros: the camera has not been calibrated");
  const K = given.length === 9 ? rowsOf(given) : [[fx, 0, cx], [0, fy, cy], [0, 0, 1]];
  const model = String(fields.get(...NAMES.model) ?? (fields.get("fisheyemodel", "fisheye") ? "fisheye" : ""));
  const projection = (["pinhole", "fisheye"] as const).find((kind) => MODELS[kind].test(model)) ??
    invalid(`its distortion, ${quote(model)}, is neither OpenCV's pinhole nor its fisheye`);
  const dist = fields.numbers(named(NAMES.dist)) ??
    COEFFICIENTS[projection].map((name) => endings[0] ? 0 : scalar(name) ?? 0);
  // A picture without the distortion that its calibration has would be wrong by many pixels.
  const stray = dist.some(Boolean) || endings[0]
    ? undefined
    : fields.unread.find((key) => /dist|radial|tangential/i.test(key));
  if (stray) invalid(`${quote(stray)} looks like a lens's distortion. Give OpenCV's coefficients as "dist".`);
  return { K, dist, projection, size };
}

/** By OpenCV's R and t, or as a node is placed. */
function placeIn(fields: Fields): Found {
  const position = fields.numbers(["position"], 3);
  const angles = fields.numbers(["rotation"], 3);
  if (!position && !angles) {
    const [R, t] = [fields.numbers(["r"], 9), fields.numbers(["t"], 3)];
    return { R: R && rowsOf(R), t };
  }
  const camera = new Camera({
    position: toVec3(position ?? [0, 0, 0]),
    rotation: euler(...toVec3(angles ?? [0, 0, 0])),
  });
  const { R, t } = camera.toOpenCV([1, 1]);
  return { R: R.map(([x, y, z]) => [x, 0 - y, 0 - z]), t };
}

function listed(record: unknown): Found {
  const fields = new Fields(record);
  const found = { name: fields.get("name") as string | undefined, ...lensIn(fields), ...placeIn(fields) };
  const [unknown] = fields.unread;
  if (unknown) {
    invalid(
      `it has no ${quote(unknown)}. A camera takes name, K, dist, projection, size, R and t, or position and rotation.`,
    );
  }
  return found;
}

/** A camera says where it lies from the one before, or from an inertial sensor. */
function kalibrChain(fields: Fields): Found[] {
  const cameras: Found[] = [];
  let pose: Matrix = identity();
  let toImu: Matrix | undefined;
  for (let index = 0; fields.get(`cam${index}`); index++) {
    const own = new Fields(fields.get(`cam${index}`));
    const model = own.get("cameramodel") ?? "pinhole";
    if (model !== "pinhole") invalid(`its camera model, ${quote(model)}, is not Kalibr's "pinhole"`);
    const [step, fromImu, intoImu] = ["tcncnm1", "tcamimu", "timucam"].map((name) => own.numbers([name], 16))
      .map((rows) => rows && mat4.transpose([], rows) as number[]);
    const onImu = fromImu ?? (intoImu && invert(intoImu));
    if (index === 0) toImu = onImu && invert(onImu);
    else if (step) pose = multiply(step, pose);
    else pose = onImu && toImu ? multiply(onImu, toImu) : invalid(`cam${index} has no "T_cn_cnm1"`);
    const rows = mat4.transpose([], pose) as number[];
    cameras.push({ name: `cam${index}`, ...lensIn(own), R: rowsOf(rows, 4), t: pose.slice(12, 15) });
  }
  return cameras;
}

function single(fields: Fields): Found {
  const lens = lensIn(fields);
  if (!lens.K) invalid('it holds no camera matrix, such as "camera_matrix" or "K"');
  const P = fields.numbers(["projectionmatrix", "p"], 12);
  if (!P?.[0]) return lens;
  const R = fields.numbers(["rectificationmatrix", "r"], 9);
  return { ...lens, rectified: { R: R?.some(Boolean) ? rowsOf(R) : UNTURNED, t: [P[3] / P[0], P[7] / P[5], 0] } };
}

function camerasIn(document: unknown): Found[] {
  const fields = new Fields(document);
  const list = Array.isArray(document) ? document : fields.get("cameras");
  if (Array.isArray(list)) {
    return list.map((record, index) => {
      try {
        return listed(record);
      } catch (error) {
        throw about(`camera ${index}`, error, "INVALID_INPUT");
      }
    });
  }
  if (fields.get("cam0")) return kalibrChain(fields);
  const left = fields.get("fx") === undefined ? lensIn(fields, ["1", "l", "left"]) : {};
  if (!left.K) return [single(fields)];
  const right = { ...lensIn(fields, ["2", "r", "right"]), ...placeIn(fields) };
  if (!right.K || !right.R || !right.t) invalid("a stereo calibration needs both cameras' matrices, and R and T");
  return [{ name: "left", ...left }, { name: "right", ...right }];
}

/** Refuses a lens or a rotation that no camera can have. */
export function checkedCamerasIn(document: unknown): Found[] {
  const cameras = camerasIn(document);
  if (cameras.length === 0) invalid("it lists no camera");
  for (const camera of cameras) {
    lensOf(camera);
    offsetOf(camera as RigCamera);
  }
  return cameras;
}
