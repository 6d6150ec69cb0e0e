// Works out the light on each patch. Rays are traced once, and serve every rotation that is asked for.
import { roomnessOf } from "../rooms.ts";
import { bounce } from "./bounce.ts";
import { denoise } from "./denoise.ts";
import { countIndoors, countSamples } from "./effort.ts";
import { gather } from "./gather.ts";
import type { Geometry } from "./geometry.ts";
import { pool, type Rough } from "./pool.ts";
import { lightOfPieces, type Rays, raysFor } from "../rays.ts";
import { type Samples, takeSamples } from "./samples.ts";
import { sealWalls } from "./seal.ts";
import { levelOf, type Sky, sunInWorld } from "../sky.ts";
import { BLACK, SAMPLES_FOR_TURN } from "../tuning.ts";

export interface PatchLight {
  /** As pool.ts lays it out. */
  values: Float32Array;
  /** The patches that lie inside solids. */
  buried: Uint8Array;
  /** From 0 for a product to 1 for a room. */
  roomness: number;
}

export class Lighting {
  readonly #geometry: Geometry;
  readonly #sky: Sky;
  readonly #rotation: number;
  readonly #rays: Rays;
  readonly #samples: Samples;
  readonly #roomness: number;
  /** The light before any turn. */
  readonly #unturned: PatchLight;

  /** Aims the rays for a sky that is rotated by `rotation` degrees, or for a whole turn from 0. */
  constructor(geometry: Geometry, sky: Sky, rotation: number | "turning") {
    const isTurning = rotation === "turning";
    this.#geometry = geometry;
    this.#sky = sky;
    this.#rotation = isTurning ? 0 : rotation;
    this.#rays = raysFor(sky, rotation);
    this.#samples = takeSamples(geometry, this.#rays, new Uint8Array(geometry.patches.count).fill(1));

    const pieces = lightOfPieces(this.#rays, sky.cells);
    const leaving = bounce(geometry, this.#samples, this.#rays, pieces, sunInWorld(sky, this.#rotation));
    let rough = this.#gather(pieces, leaving);
    const indoors = countIndoors(this.#samples, rough, levelOf(sky));
    this.#roomness = roomnessOf(indoors, rough.active.length);
    const counts = countSamples(geometry, rough, levelOf(sky), indoors, isTurning ? SAMPLES_FOR_TURN : 1);
    if (counts) {
      this.#samples = takeSamples(geometry, this.#rays, counts, this.#samples);
      rough = this.#gather(pieces, leaving);
    }
    this.#unturned = this.#finish(rough);
  }

  /** The light once the sky has turned `degrees` further than the rays were aimed for: from 0, by whole cells. */
  turnedBy(degrees: number): PatchLight {
    if (degrees === 0) return this.#unturned;
    const pieces = lightOfPieces(this.#rays, this.#sky.cells, degrees);
    const sun = sunInWorld(this.#sky, this.#rotation + degrees);
    return this.#finish(this.#gather(pieces, bounce(this.#geometry, this.#samples, this.#rays, pieces, sun)));
  }

  #gather(pieces: Float32Array, leaving: Float32Array): Rough {
    const { patches, neighbours } = this.#geometry;
    const gathered = gather(patches, this.#samples, this.#rays, pieces, leaving);
    return pool(neighbours, this.#samples, gathered, BLACK * levelOf(this.#sky));
  }

  #finish(rough: Rough): PatchLight {
    const { patches, neighbours } = this.#geometry;
    denoise(patches, neighbours, this.#samples, rough, this.#roomness);
    const buried = sealWalls(this.#geometry, this.#samples, rough.light);
    return { values: rough.light, buried, roomness: this.#roomness };
  }
}
