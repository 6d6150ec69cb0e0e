// Lets a scene give those of a job's options that the job leaves open, and vary them with time.
import { about, invalid } from "../base/errors.ts";
import { checkKeys, quote, suggest } from "../base/names.ts";
import { checkFields } from "../job/check_fields.ts";
import { checkBackground, type CheckedJob } from "../job/job.ts";
import { checkAvailable } from "../job/left_out.ts";
import { mapPaths } from "../job/paths.ts";
import { pictureSize, Texture } from "../material/texture.ts";
import type { Option } from "../plugin/options.ts";
import type { Shot } from "../plugin/shot.ts";
import type { SceneLook } from "../data/description.ts";
import type { Catalog } from "../job/catalog.ts";
import type { Model } from "../scene/model.ts";
import type { Look } from "./look.ts";

type Fields = Record<string, unknown>;

/** What the scene API and other programs call them. */
const OTHER_NAMES: Record<string, string> = {
  environment: "env",
  toneMapping: "tonemap",
  technique: "engine",
  effects: "settings",
};

/** Refuses a scene's look that no job could take. A stranger may have written it, so it can name no path. */
export function checkLook(description: SceneLook, { options, unavailable, settings: declared }: Catalog): void {
  const { settings = {}, ...look } = description.lookAt(0);
  checkAvailable(look, unavailable);
  const known = Object.keys(options).filter((name) => options[name].inScene);
  for (const name of Object.keys(look).filter((name) => !known.includes(name))) {
    const hint = Object.hasOwn(OTHER_NAMES, name)
      ? `Did you mean ${quote(OTHER_NAMES[name])}?`
      : Object.hasOwn(options, name)
      ? "That is for the job to say."
      : suggest(name, [
        ...known,
        "objects",
        "materials",
        "duration",
        "settings",
        "cuts",
        "overlays",
        "audio",
        "fade",
        "through",
      ]);
    invalid(`a scene has no ${quote(name)}. ${hint}`);
  }
  for (const name of Object.keys(look).filter((name) => look[name] !== false)) {
    const rival = options[name].excludes?.find((other) => (look[other] ?? false) !== false);
    if (rival) invalid(`${quote(name)} cannot be used with ${quote(rival)}`);
  }
  for (const name of description.keyed) {
    if (name !== "settings" && options[name].inScene !== "keyed") invalid(`${quote(name)} cannot have keys`);
  }
  const standIn = { name: "picture", bytes: new Uint8Array() };
  const plain = Object.fromEntries(
    Object.entries(look).map(([name, value]) => [name, value instanceof Texture ? standIn : value]),
  );
  mapPaths(checkFields(plain, options, quote), options, (path, _, name) => {
    const choices = options[name].type === "either"
      ? options[name].of.flatMap((type) => "choices" in type ? type.choices : [])
      : [];
    return invalid(`${quote(name)}: ${quote(path)} is no picture's file. ${suggest(path, choices)}`);
  });
  checkKeys('"settings"', settings as object, [...declared.keys()]);
}

/** An ease may overshoot. */
function within(option: Option, value: unknown): unknown {
  const { min = -Infinity, max = Infinity } =
    [option, ...option.type === "either" ? option.of : []].find(({ type }) => type === "number") as {
      min?: number;
      max?: number;
    } ?? {};
  return typeof value === "number" ? Math.max(min, Math.min(max, value)) : value;
}

export class Direction {
  readonly isKeyed: boolean;
  /** Of the scene whose keys lead, in seconds. */
  readonly duration: number | undefined;
  readonly #job: CheckedJob;
  readonly #look: Look;
  /** A later one overrules an earlier one. */
  readonly #descriptions: SceneLook[];
  readonly #rivals = new Map<string, string[]>();
  /** Cameras are a stage's, where there is one. */
  readonly #hasCameras: (SceneLook | undefined)[];

  /** `ofTake` overrules the scenes. */
  constructor(job: CheckedJob, model: Model, look: Look, ofTake?: SceneLook) {
    const models = [model, ...look.directors];
    this.#job = job;
    this.#look = look;
    this.#descriptions = [...models.map(({ description }) => description), ofTake].filter((each) => each !== undefined);
    this.#hasCameras = [models.at(-1)!.description, ofTake];
    this.isKeyed = this.#descriptions.some(({ keyed }) => keyed.length > 0);
    this.duration = models.findLast(({ description }) => description?.isTimed)?.clips[0]?.duration;
    for (const description of this.#descriptions) {
      try {
        checkLook(description, look.catalog);
        const first = this.jobAt(0);
        checkBackground(first.background, look.catalog);
        for (const feature of look.catalog.features) feature.check?.(first);
      } catch (thrown) {
        const owner = look.directors.find((each) => each.description === description);
        throw Object.assign(about(owner ? quote(owner.name) : "its look", thrown, "INVALID_INPUT"), {
          code: "INVALID_INPUT",
        });
      }
    }
  }

  jobAt(time: number): CheckedJob {
    const { options } = this.#look.catalog;
    const job: Fields = { ...this.#job };
    for (const description of this.#descriptions) {
      const entries = Object.entries(description.lookAt(time)).filter(([name]) =>
        options[name]?.inScene && this.#isOpen(name) && (name !== "camera" || this.#hasCameras.includes(description))
      );
      for (const [name, value] of entries) {
        // What an earlier one said gives way, if it cannot go with this.
        for (const rival of value === false ? [] : this.#rivalsOf(name)) job[rival] = this.#job[rival];
        job[name] = name === "size" ? pictureSize(value as number) : within(options[name], value);
      }
    }
    return job as CheckedJob;
  }

  /** A flag such as `bloom` overrules the setting of its name. */
  settingsAt(time: number): Fields {
    const all: Fields = Object.assign(
      {},
      ...this.#descriptions.map((description) => description.lookAt(time).settings),
    );
    return Object.fromEntries(Object.entries(all).filter(([name]) => !this.#isGiven(name)));
  }

  update(shot: Shot, time: number): void {
    const job = this.jobAt(time);
    const hasKeyedBackground = this.#descriptions.some(({ keyed }) => keyed.includes("background"));
    if (hasKeyedBackground) shot.scene.background = job.background as string;
    shot.scene.exposure = job.exposure;
    for (const feature of this.#look.catalog.features) feature.update?.(shot, job);
    Object.assign(shot.scene.settings, this.settingsAt(time));
  }

  #isGiven(name: string): boolean {
    const option = this.#look.catalog.options[name];
    return option !== undefined && (this.#job[name] !== option.default || this.#job.insisted.includes(name));
  }

  #rivalsOf(name: string): string[] {
    const { options } = this.#look.catalog;
    return this.#rivals.getOrInsertComputed(name, () => [
      ...Object.keys(options).filter((other) => options[other].excludes?.includes(name)),
      ...options[name].excludes ?? [],
    ]);
  }

  /** Whether the job gives neither an option, nor another that does not go with it. */
  #isOpen(name: string): boolean {
    const isOn = (other: string): boolean => this.#isGiven(other) && this.#job[other] !== false;
    return !this.#isGiven(name) && !this.#rivalsOf(name).some(isOn);
  }
}
