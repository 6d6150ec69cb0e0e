// COLMAP's camera models. Its pixels' centres are at halves, and ours at whole numbers.
import { BacklotError, invalid, type OpenCvCamera, quote, type Size } from "../../../plugin.ts";

export interface ColmapLens {
  model: string;
  size: Size;
  params: number[];
}

const FOCALS = "fx fy cx cy";

/** Each model's parameters, in the order of the numbers that binary files know the models by. */
export const MODELS: Readonly<Record<string, string[]>> = Object.fromEntries(
  Object.entries({
    SIMPLE_PINHOLE: "f cx cy",
    PINHOLE: FOCALS,
    SIMPLE_RADIAL: "f cx cy k1",
    RADIAL: "f cx cy k1 k2",
    OPENCV: `${FOCALS} k1 k2 p1 p2`,
    OPENCV_FISHEYE: `${FOCALS} k1 k2 k3 k4`,
    FULL_OPENCV: `${FOCALS} k1 k2 p1 p2 k3 k4 k5 k6`,
    FOV: `${FOCALS} omega`,
    SIMPLE_RADIAL_FISHEYE: "f cx cy k1",
    RADIAL_FISHEYE: "f cx cy k1 k2",
    THIN_PRISM_FISHEYE: `${FOCALS} k1 k2 p1 p2 k3 k4 sx1 sy1`,
    RAD_TAN_THIN_PRISM_FISHEYE: `${FOCALS} k1 k2 k3 k4 k5 k6 p1 p2 s0 s1 s2 s3`,
    SIMPLE_DIVISION: "f cx cy k",
    DIVISION: `${FOCALS} k`,
    SIMPLE_FISHEYE: "f cx cy",
    FISHEYE: FOCALS,
    EUCM: `${FOCALS} alpha beta`,
    EQUIRECTANGULAR: "w h",
  }).map(([model, names]) => [model, names.split(" ")]),
);

const COEFFICIENTS = { pinhole: MODELS.FULL_OPENCV.slice(4), fisheye: MODELS.OPENCV_FISHEYE.slice(4) };

/** The simplest model that holds it. gaussian-splatting takes only PINHOLE. */
export function toColmap(
  { K: [[fx, skew, cx], [, fy, cy]], projection, dist = [] }: OpenCvCamera,
  size: Size,
): ColmapLens {
  if (skew !== 0 || projection === "orthographic" || projection === "equirectangular") {
    const what = skew === 0 ? `an ${projection} camera` : "a camera with skew";
    throw new BacklotError("INVALID_ARGUMENT", `a COLMAP model cannot describe ${what}`);
  }
  const pinhole = dist.slice(4).some(Boolean) ? "FULL_OPENCV" : dist.some(Boolean) ? "OPENCV" : "PINHOLE";
  const model = projection === "fisheye" ? "OPENCV_FISHEYE" : pinhole;
  const values = [fx, fy, cx + 0.5, cy + 0.5, ...dist];
  return { model, size, params: MODELS[model].map((_, index) => values[index] ?? 0) };
}

/** A model with terms that our lenses lack is taken where those are 0. */
export function fromColmap({ model, params }: ColmapLens): Pick<OpenCvCamera, "K" | "projection" | "dist"> {
  const names = Object.hasOwn(MODELS, model) ? MODELS[model] : invalid(`there is no camera model ${quote(model)}`);
  if (params.length !== names.length) invalid(`a ${model} camera has ${names.length} parameters, not ${params.length}`);
  if (model === "EQUIRECTANGULAR") return { K: [], projection: "equirectangular" };
  const { f, fx = f, fy = f, cx, cy, beta: _, ...terms } = Object.fromEntries(
    names.map((name, i) => [name, params[i]]),
  );
  const projection = model.endsWith("FISHEYE") ? "fisheye" : "pinhole";
  const lacking = Object.keys(terms).find((name) => terms[name] !== 0 && !COEFFICIENTS[projection].includes(name));
  if (lacking) {
    invalid(`a ${model} camera whose ${lacking} is not 0 cannot be drawn. colmap image_undistorter gives pinholes.`);
  }
  const dist = COEFFICIENTS[projection].map((name) => terms[name] ?? 0);
  return { K: [[fx, 0, cx - 0.5], [0, fy, cy - 0.5], [0, 0, 1]], projection, dist };
}
