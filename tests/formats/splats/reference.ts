// The published equations of Gaussian splatting, evaluated for every splat at every pixel.
import { assert } from "../../support/mod.ts";

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const transpose = (m) => m[0].map((_, i) => m.map((row) => row[i]));
const product = (...matrices) =>
  matrices.reduce((a, b) => a.map((row) => transpose(b).map((column) => dot(row, column))));
const factorial = (n) => n < 2 ? 1 : n * factorial(n - 1);

/** The associated Legendre function, with the Condon-Shortley phase. */
function legendre(l, m, z) {
  if (l < m) return 0;
  if (l === m) return m === 0 ? 1 : -(2 * m - 1) * Math.sqrt(1 - z * z) * legendre(m - 1, m - 1, z);
  return ((2 * l - 1) * z * legendre(l - 1, m, z) - (l + m - 1) * legendre(l - 2, m, z)) / (l - m);
}

function harmonic(index, [x, y, z]) {
  const l = Math.floor(Math.sqrt(index));
  const order = index - l * l - l;
  const m = Math.abs(order);
  const angle = m * Math.atan2(y, x);
  const size = Math.sqrt((2 * l + 1) / (4 * Math.PI) * factorial(l - m) / factorial(l + m)) * legendre(l, m, z);
  return order === 0 ? size : Math.SQRT2 * size * (order < 0 ? Math.sin(angle) : Math.cos(angle));
}

const turnOf = ([w, x, y, z]) => [
  [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
  [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
  [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
];

function project(splat, { K, R, t }, [width, height], { orthographic, antialiased, byDistance }) {
  const point = R.map((row, i) => dot(row, splat.position) + t[i]);
  const depth = point[2];
  const divisor = orthographic ? 1 : depth;
  const pixel = [0, 1].map((i) => dot(K[i], [point[0] / divisor, point[1] / divisor, 1]));
  const guarded = [width, height].map((side, i) => Math.max(-0.15 * side, Math.min(1.15 * side, pixel[i] + 0.5)) - 0.5);
  const J = [0, 1].map((
    i,
  ) => [K[i][0] / divisor, K[i][1] / divisor, orthographic ? 0 : (K[i][2] - guarded[i]) / depth]);
  const M = product(J, R, turnOf(splat.rotation).map((row) => row.map((value, i) => value * splat.scale[i])));
  const [[xx, b], [, yy]] = product(M, transpose(M));
  const a = xx + 0.3;
  const c = yy + 0.3;
  const determinant = a * c - b * b;
  const sight = orthographic ? R[2] : transpose(R).map((row) => dot(row, point) / Math.hypot(...point));
  const basis = splat.harmonics.map((_, i) => harmonic(i, sight));
  return {
    pixel,
    depth,
    key: byDistance ? Math.hypot(...point) : depth,
    inverse: [c / determinant, -b / determinant, a / determinant],
    color: transpose(splat.harmonics).map((weights) => Math.max(0, 0.5 + dot(weights, basis))),
    opacity: splat.opacity * (antialiased ? Math.sqrt((xx * yy - b * b) / determinant) : 1),
    id: splat.id,
  };
}

/** RGB from 0 to 255 over a background, and the depth and `id` of the splat that takes the opacity past a half. */
export function bruteForce(splats, camera, size, options = {}) {
  const { near = 0, far = Infinity, background = [0, 0, 0] } = options;
  const ordered = splats.map((splat) => project(splat, camera, size, options))
    .filter(({ depth }) => depth > near && depth < far).sort((a, b) => a.key - b.key);
  const result = { color: [], depth: [], id: [] };
  for (let index = 0; index < size[0] * size[1]; index++) {
    const sum = [0, 0, 0];
    let passing = 1;
    let surface;
    for (const splat of ordered) {
      const { pixel, inverse, color, opacity } = splat;
      const x = index % size[0] - pixel[0];
      const y = Math.floor(index / size[0]) - pixel[1];
      const alpha = Math.min(
        0.99,
        opacity * Math.exp(-(inverse[0] * x * x + 2 * inverse[1] * x * y + inverse[2] * y * y) / 2),
      );
      if (alpha < 1 / 255) continue;
      for (let i = 0; i < 3; i++) sum[i] += passing * alpha * color[i];
      if ((passing *= 1 - alpha) <= 0.5) surface ??= splat;
    }
    result.color.push(...sum.map((value, i) => 255 * Math.min(1, value + passing * background[i])));
    result.depth.push(surface?.depth ?? 0);
    result.id.push(surface?.id ?? 0);
  }
  return result;
}

export function assertDecibels(frame, { color }, least, message = "") {
  const error = color.reduce((sum, value, i) => sum + (value - frame.color[i + Math.floor(i / 3)]) ** 2, 0) /
    color.length;
  const decibels = 10 * Math.log10(255 ** 2 / error);
  assert.ok(decibels >= least, `${message} ${decibels.toFixed(1)} dB is under ${least}`);
}
