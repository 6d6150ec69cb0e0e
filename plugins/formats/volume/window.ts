// Picks the range of values to show.

/** Bins are the leading bits of a float, so that one wild value does not crowd all the others into a single bin. */
const DROPPED_BITS = 12;
const BINS = 2 ** (32 - DROPPED_BITS);
const ZERO_BIN = BINS / 2;
/** The part of the voxels at each end that the window leaves out. */
const TAIL = 0.005;
/** A projection shows the brightest voxel of each ray, so its window leaves out fewer. */
const PEAK_TAIL = 0.0001;
/** With this part of its voxels at exactly zero, a volume is masked, and zero is its background. */
const MASKED = 0.25;
/** CT scanners pad their round field of view with some value below this, which is air. */
const LOWEST_HOUNSFIELD = -1024;

const binOf = (bits: number): number => (bits < 0 ? ~bits : bits ^ 0x80000000) >>> DROPPED_BITS;

/** The edge of a bin that is nearer to zero. */
function valueOf(bin: number): number {
  const magnitude = bin >= ZERO_BIN ? bin - ZERO_BIN : ZERO_BIN - 1 - bin;
  return (bin >= ZERO_BIN ? 1 : -1) * new Float32Array(Int32Array.of(magnitude << DROPPED_BITS).buffer)[0];
}

/** The bin below which a part of the voxels lie, of those from bin `first` on. Undefined if there are none. */
function quantile(counts: Uint32Array, first: number, part: number): number | undefined {
  let total = 0;
  for (let bin = first; bin < BINS; bin++) total += counts[bin];
  for (let bin = first, passed = 0; bin < BINS; bin++) if ((passed += counts[bin]) > part * total) return bin;
}

/** The values of the background, of the brightest tissue and of its brightest spots. Undefined if none is finite. */
export function histogramWindow(values: Float32Array): [low: number, high: number, peak: number] | undefined {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const counts = new Uint32Array(BINS);
  let min = Infinity;
  let max = -Infinity;
  let zeros = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (!Number.isFinite(value)) continue;
    counts[binOf(bits[i])]++;
    if (value < min) min = value;
    if (value > max) max = value;
    if (value === 0) zeros++;
  }
  if (min > max) return undefined;
  // One value throughout is a solid block, unless it is zero.
  if (min === max) return max === 0 ? [0, 1, 1] : [max - Math.abs(max), max, max];

  const lowest = quantile(counts, 0, 0)!;
  const masked = zeros >= MASKED * values.length && max > 0;
  const low = masked ? ZERO_BIN : quantile(counts, min < LOWEST_HOUNSFIELD ? lowest + 1 : lowest, TAIL);
  const [high, peak] = [TAIL, PEAK_TAIL].map((tail) => quantile(counts, (low ?? BINS) + 1, 1 - tail));
  const spread = high !== undefined && valueOf(high) > valueOf(low!);
  return spread ? [valueOf(low!), valueOf(high), valueOf(peak!)] : [min, max, max];
}

/** The range that the file asks to be shown, unless it has none or one that is left over from other values. */
export function sliceWindow([black, white]: number[], [low, high]: readonly number[]): number[] {
  const usable = black < white && Number.isFinite(Math.fround(white - black)) && black < high && white > low;
  return usable ? [black, white] : [low, high];
}
