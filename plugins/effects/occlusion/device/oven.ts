// The bake on a GPU. Only a few tallies come back to the host, which sizes the buffers and decides how long to go on.
import type { Gpu, GpuBuffer, GpuTexture, PassContext, UniformValue } from "../../../../plugin.ts";
import type { Batch, Oven } from "../oven.ts";
import { lightOfPieces, PIECE_FLOATS, PIECES, RAYS, type Rays, raysFor, VARIANTS } from "../rays.ts";
import { budgetOf, roomnessOf, smoothingOf } from "../rooms.ts";
import { levelOf, sunInWorld } from "../sky.ts";
import { FALL, LEVELS, MOST_ROUNDS, SAMPLES_FOR_TURN, SETTLED } from "../tuning.ts";
import { BYTES, STEPS, TALLY_STEPS } from "./shaders.ts";

const BUFFERS = ["Cells", "Patches", "Lights", "Tallies", "Rays", "Hits"] as const;
type Buffers = Record<(typeof BUFFERS)[number], GpuBuffer>;

const TALLIES = 4;
/** The effort at which each patch takes one sample. */
const FIRST_ALONE = [0, 1];
/** Bounces between two looks at whether they have settled. It is even, as samples.glsl needs. */
const ROUNDS_AT_ONCE = 6;
/** On the host a patch passes its new light on at once, so a round there does about this many of a GPU's. */
const ROUNDS_FOR_ONE = 2;

/** Buffers come in powers of two, so that a moving scene seldom needs new ones. */
const roomFor = (bytes: number): number => 2 ** Math.ceil(Math.log2(Math.max(bytes, 256)));

/** What the `Rays` of samples.glsl hold. */
function rayTable(rays: Rays, cells: Float32Array, degrees: number): Float32Array {
  const table = new Float32Array(PIECE_FLOATS * PIECES + 4 * VARIANTS * PIECES);
  table.set(lightOfPieces(rays, cells, degrees));
  for (let from = 0, to = PIECE_FLOATS * PIECES; to < table.length; to++) {
    if (to % 4 < 3) table[to] = rays.directions[from++];
  }
  return table;
}

class Bake {
  readonly #buffers: Buffers;
  readonly #batch: Batch;
  /** Fills the buffer of rays, for a sky that has turned further by so many degrees. */
  readonly #aim: (degrees: number) => void;
  /** That of the frame in hand. */
  #context: PassContext;
  #patches = 0;
  /** Settled by the light before any turn, so that frames can be drawn in any order. */
  #effort: { uEffort: number[]; samples: number; roomness: number } | undefined;
  /** The turn that the patches' light is for. */
  #degrees = 0;

  constructor(context: PassContext, buffers: Buffers, batch: Batch, aim: (degrees: number) => void) {
    this.#context = context;
    this.#buffers = buffers;
    this.#batch = batch;
    this.#aim = aim;
    aim(0);
    this.#joinSurfels();
    for (const step of ["SHAPE", "FIND", "MEASURE", "CUT"] as const) this.#run(step);
    this.#trace(0);
    this.#run("LOOK_AROUND", { uNth: 0 });
    this.#run("BURY");
    this.#light();
  }

  fieldAt(gpu: Gpu, context: PassContext, degrees: number): GpuTexture {
    this.#context = context;
    if (degrees !== this.#degrees) {
      this.#aim(this.#degrees = degrees);
      this.#light();
    }
    const [width, height, depth] = this.#batch.size;
    const size = [2 * width, height] as const;
    const uField = gpu.texture({ label: "occlusion", format: "rgba16f", size, layers: 3 * depth, volume: true });
    this.#run("FIELD", { uField, uRoomness: this.#effort!.roomness }, [width * height, depth]);
    return uField;
  }

  #run(step: keyof typeof STEPS, values: Record<string, UniformValue> = {}, invocations = [this.#patches]): void {
    const { size: uSize, sky, surfels: Surfels } = this.#batch;
    const all = { ...this.#buffers, Surfels, uSize, uLevel: levelOf(sky), uCount: this.#patches, ...values };
    // With nothing to bake each step still runs, idle, so that a device which draws nothing times them all.
    const atLeastOne = invocations.with(0, Math.max(1, invocations[0]));
    this.#context.dispatch(STEPS[step], atLeastOne, all, { keywords: [step] });
  }

  /** Runs some steps, and gives what they have tallied. */
  #tally(steps: () => void): number[] {
    const words = new Uint32Array(2 * TALLIES);
    this.#buffers.Tallies.write(words);
    steps();
    this.#buffers.Tallies.read(words);
    return Array.from({ length: TALLIES }, (_, which) => words[2 * which] + 2 ** 32 * words[2 * which + 1]);
  }

  #joinSurfels(): void {
    const { size: [width, height, depth], count: uCount } = this.#batch;
    const { Cells, Patches, Lights, Hits } = this.#buffers;
    Cells.reset(roomFor(BYTES.cell * width * height * depth));
    for (const unfilled of [Patches, Lights, Hits]) if (unfilled.byteLength === 0) unfilled.reserve(roomFor(0));
    [this.#patches] = this.#tally(() => {
      this.#run("MARK", { uCount }, [uCount]);
      this.#run("NUMBER", {}, [width * height, depth]);
    });
    Patches.reset(roomFor(BYTES.patch * this.#patches));
    Lights.reset(roomFor(BYTES.light * this.#patches));
    Hits.reserve(roomFor(2 * 4 * RAYS * this.#patches));
    this.#run("JOIN", { uCount }, [uCount]);
  }

  #trace(uNth: number): void {
    this.#run("TRACE", { uNth, uEffort: this.#effort?.uEffort ?? FIRST_ALONE }, [this.#patches, RAYS]);
  }

  #light(): void {
    this.#bounce();
    this.#run("GATHER", { uNth: 0, uEffort: FIRST_ALONE });
    const isFirst = this.#effort === undefined;
    const { uEffort, samples, roomness } = this.#effort ??= this.#decideEffort();
    for (let uNth = 1; uNth < samples; uNth++) {
      this.#trace(uNth);
      this.#run("GATHER", { uNth, uEffort });
    }
    if (samples > 1 || !isFirst) this.#pool(false);
    const { tolerance, longest } = smoothingOf(roomness);
    LEVELS.forEach((level, pass) => {
      this.#run("DENOISE", { uFrom: pass % 2, uStep: [1 << level, tolerance ** 2 * FALL ** level, longest] });
    });
    for (const uFrom of [0, 1]) this.#run("SEAL", { uFrom });
  }

  #bounce(): void {
    const { sky, rotation } = this.#batch;
    const sun = sunInWorld(sky, (rotation === "turning" ? 0 : rotation) + this.#degrees);
    if (sun) this.#run("SUNLIGHT", { uSunWay: sun.direction, uSunStrength: sun.light });
    for (let first = 0; first < ROUNDS_FOR_ONE * MOST_ROUNDS; first += ROUNDS_AT_ONCE) {
      const [before, total] = this.#tally(() => {
        for (let nth = 0; nth < ROUNDS_AT_ONCE; nth++) {
          this.#run("BOUNCE", { uNth: 0, uRound: first + nth, uTally: Math.max(-1, nth + 2 - ROUNDS_AT_ONCE) });
        }
      });
      if (total - before <= SETTLED / ROUNDS_FOR_ONE * total) return;
    }
  }

  #pool(deciding: boolean): void {
    this.#run("POOL");
    this.#run("JUDGE", { uDeciding: Number(deciding) });
  }

  #decideEffort(): { uEffort: number[]; samples: number; roomness: number } {
    const [active, indoors, further, most] = this.#tally(() => this.#pool(true)).map((steps) => steps / TALLY_STEPS);
    const afforded = Math.min(1, budgetOf(indoors, active) / (1 + further));
    const least = this.#batch.rotation === "turning" ? SAMPLES_FOR_TURN : 1;
    const samples = Math.max(least, 1 + Math.round(afforded * most));
    return { uEffort: [afforded, least], samples, roomness: roomnessOf(indoors, active) };
  }
}

export function createOven(gpu: Gpu): Oven {
  const buffers = Object.fromEntries(BUFFERS.map((name) => [name, gpu.buffer()])) as Buffers;
  let aimed: { rays: Rays; degrees: number } | undefined;
  return {
    bake(context, batch) {
      const rays = raysFor(batch.sky, batch.rotation);
      const bake = new Bake(context, buffers, batch, (degrees) => {
        if (aimed?.rays !== rays || aimed.degrees !== degrees) {
          buffers.Rays.write(rayTable(rays, batch.sky.cells, degrees));
        }
        aimed = { rays, degrees };
      });
      return (context, degrees) => bake.fieldAt(gpu, context, degrees);
    },
    [Symbol.dispose]() {
      for (const buffer of Object.values(buffers)) buffer.dispose();
    },
  };
}
