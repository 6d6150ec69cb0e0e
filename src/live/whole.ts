// A live scene's entries as one model, which a job's features can dress as they would its file.
import type { Description } from "../data/description.ts";
import type { Material } from "../material/material.ts";
import { Camera } from "../scene/camera.ts";
import type { Clip, ModelBody, PoseLayer } from "../scene/model.ts";
import type { Entry, Fields } from "./entry.ts";

/** A job would give a model with no material occlusion, which is too slow for a loop that did not ask. */
export const withLiveDefaults = (look: Fields): Fields => look.shadow ? look : { occlusion: false, ...look };

const aimsAtNode = ({ fields: { target, nodes = {} } }: Entry): boolean =>
  [target, ...Object.values(nodes as Record<string, Fields>).map((edit) => edit.target)].some((each) =>
    typeof each === "string"
  );

export class Whole implements ModelBody, Pick<Description, "isTimed" | "keyed" | "lookAt" | "extras"> {
  /** Stands for a camera that comes with a call. It is the last of the cameras. */
  readonly given = new Camera();
  readonly variants = [];
  readonly description: Description = Object.assign(this, { place: () => false, change: () => Promise.resolve(false) });

  /** `entries` has the look under the key 0. */
  constructor(readonly entries: ReadonlyMap<number, Entry>) {}

  get clips(): Clip[] {
    const ends = this.#all.flatMap(({ model }) => model.clips.map(({ duration }) => duration));
    const { duration = Math.max(0, ...ends) } = this.#look.fields;
    return ends.length > 0 ? [{ name: "scene", duration: duration as number }] : [];
  }

  get cameras(): Camera[] {
    return [...this.#all.flatMap(({ model }) => model.cameras), this.given];
  }

  get materials(): Material[] {
    return this.#all.flatMap(({ model }) => model.materials);
  }

  get isTimed(): boolean {
    return this.#all.some(({ model }) => model.description!.isTimed);
  }

  get keyed(): readonly string[] {
    return this.#look.model.description!.keyed;
  }

  get extras(): Description["extras"] {
    return this.#look.model.description!.extras;
  }

  lookAt(time: number): Fields {
    const keyed = this.#all.find(({ fields, model }) => fields.type === "camera" && model.description!.isTimed);
    const look = this.#look.model.description!.lookAt(time);
    return withLiveDefaults({ ...keyed && { camera: this.cameras.indexOf(keyed.model.cameras[0]) }, ...look });
  }

  /** Whatever aims at another object comes again, once that has moved. */
  pose([layer]: readonly PoseLayer[]): void {
    for (const { model } of [...this.#all, ...this.#all.filter(aimsAtNode)]) {
      model.pose(layer && model.clips.length > 0 ? 0 : null, layer?.time, { loop: false });
    }
  }

  setVariant(): void {}

  /** The session owns the entries. */
  [Symbol.dispose](): void {}

  get #all(): Entry[] {
    return [...this.entries.values()];
  }

  get #look(): Entry {
    return this.entries.get(0)!;
  }
}
