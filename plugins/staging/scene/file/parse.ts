// Checks a scene and reads its files, on a loader. The caller's thread then builds it.
import {
  about,
  type AssetData,
  type AssetOptions,
  checkLimit,
  decodeText,
  type DescribedFiles,
  invalid,
  type LoadContext,
  parseJson,
  quote,
  validate,
} from "../../../../plugin.ts";
import { fetchFilm } from "../film/fetch.ts";
import { keysIn } from "../keys/keys.ts";
import { Fetcher } from "./fetch.ts";
import { plainPath } from "./names.ts";
import {
  CUT_FIELDS,
  OF_WHOLE_FILM,
  partOf,
  SCENE_FIELDS,
  type SceneCut,
  type SceneObject,
  sceneSchema,
} from "./schema.ts";
import {
  COMPOSER,
  type FetchedCut,
  type FetchedObject,
  type FetchedShape,
  type Script,
  type Values,
} from "./script.ts";
import { addTo, BYTES, emptyTally, type Tally, tallyOf } from "./tally.ts";
import { anyKeys } from "./values.ts";

/** What a byte of text may take once it is parsed and checked. */
const PARSED_BYTES = 64;

/** Gathers the files of one scene. */
export class Gathering {
  readonly context: LoadContext;
  readonly fetcher: Fetcher;
  readonly models: AssetData[] = [];
  readonly tally: Tally = emptyTally();
  readonly #indices = new Map<string, number>();
  readonly #tallies: Tally[] = [];

  constructor(context: LoadContext) {
    this.context = context;
    this.fetcher = new Fetcher(context);
  }

  count(more: Partial<Tally>, times?: number): void {
    addTo(this.tally, more, this.context.limits, times);
  }

  /** Reads a model only the first time, and counts some copies of it. Gives its index. */
  async model(file: string, choices: Pick<AssetOptions, "scene" | "entry" | "keepAxes">, copies = 1): Promise<number> {
    const key = JSON.stringify([plainPath(file), choices]);
    if (!this.#indices.has(key)) {
      const asset = await this.context.load(file, choices);
      this.#indices.set(key, this.models.push(asset) - 1);
      this.#tallies.push(tallyOf(asset));
    }
    const index = this.#indices.get(key)!;
    this.count(this.#tallies[index], copies);
    return index;
  }
}

const keepsAxes = (up: string | undefined): boolean => up !== undefined && up !== "stated";

async function fetchObject(gathering: Gathering, object: SceneObject, path: string): Promise<FetchedObject> {
  gathering.count({ nodes: 1 });
  if (object.type === "group") {
    return { ...object, objects: await fetchAll(gathering, object.objects ?? [], `${path}.objects`) };
  }
  if (object.type === "scatter") return await (await import("../scatter/fetch.ts")).fetchScatter(gathering, object);
  const fields = await gathering.fetcher.fields(object);
  if (object.type === "model") {
    const { file, scene, entry, up } = object;
    fields.model = await gathering.model(file, { scene, entry, keepAxes: keepsAxes(up) });
  } else if (object.type === "light") gathering.count({ shadows: Number(object.shadow !== false) });
  else if (object.type !== "camera" && object.type !== "input") {
    const { instances = {} } = fields as FetchedShape;
    const copies = Math.max(
      0,
      ...Object.entries(instances).map(([name, { data }]) => data.length / (name === "poses" ? 16 : 3)),
    );
    gathering.count({ parts: 1, instances: copies, structureBytes: BYTES.material });
  }
  return fields as FetchedObject;
}

function fetchAll(gathering: Gathering, objects: SceneObject[], within: string): Promise<FetchedObject[]> {
  return Array.fromAsync(objects, async (object, index) => {
    const path = `${within}.${index}`;
    try {
      return await fetchObject(gathering, object, path);
    } catch (error) {
      throw object.type === "group" ? error : about(quote(path), error, "INVALID_INPUT");
    }
  });
}

/** The job checks the rest of a look, since it alone knows the options. */
async function fetchLook(fetcher: Fetcher, look: Values, within = ""): Promise<Values> {
  for (const [name, value] of Object.entries(look)) {
    const all = "keys" in Object(value) && !Array.isArray(value) ? [value] : keysIn(value);
    for (const keys of all) validate(anyKeys, keys, "INVALID_INPUT", (path) => quote(`${within}${name}.${path}`));
  }
  return await fetcher.withPictures(look, undefined) as Values;
}

const fieldsOf = (values: Values, isWanted: (name: string) => boolean): Values =>
  Object.fromEntries(Object.entries(values).filter(([name]) => isWanted(name)));

async function fetchCut(gathering: Gathering, start: number, shot: SceneCut, path: string): Promise<FetchedCut> {
  const { fetcher } = gathering;
  const { objects = [], ...own } = fieldsOf(shot, (name) => CUT_FIELDS.includes(name)) as SceneCut;
  const look = fieldsOf(shot, (name) => !CUT_FIELDS.includes(name));
  const common = [...OF_WHOLE_FILM, ...SCENE_FIELDS].find((name) => name in look);
  if (common) invalid(`${quote(`${path}.${common}`)}: that is for the whole scene to say`);
  return {
    ...await fetcher.fields(own).catch((error) => Promise.reject(about(quote(path), error, "INVALID_INPUT"))),
    path,
    start,
    look: await fetchLook(fetcher, look, `${path}.`),
    objects: await fetchAll(gathering, objects, `${path}.objects`),
  };
}

/** All that a scene says but its objects, its materials and its cuts. */
async function fetchRest(fetcher: Fetcher, scene: Values): Promise<Values> {
  return {
    ...await fetchLook(fetcher, fieldsOf(scene, (name) => !SCENE_FIELDS.includes(name))),
    ...await fetchFilm(fetcher, scene),
    duration: scene.duration,
  };
}

export async function parseScene(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  checkLimit(context.limits, "structureBytes", PARSED_BYTES * bytes.length);
  const gathering = new Gathering(context);
  const { fetcher } = gathering;
  const json = await fetcher.withLists(parseJson(decodeText(bytes)));
  const scene = validate(sceneSchema, json, "INVALID_INPUT");
  const { objects = [], materials = {} } = scene;
  const cuts = scene.cuts && await Array.fromAsync(
    scene.cuts,
    ([start, shot], index) =>
      fetchCut(gathering, start, typeof shot === "object" ? shot : { camera: shot }, `cuts.${index}`),
  );
  const shared = await Array.fromAsync(
    Object.entries(materials),
    async ([name, given]) => [name, await fetcher.material(given)],
  );
  const data: Script = {
    objects: await fetchAll(gathering, objects, "objects"),
    materials: Object.fromEntries(shared),
    look: { ...await fetchRest(fetcher, scene), cuts },
    tally: gathering.tally,
  };
  return { nodes: [], meshes: [], materials: [], composition: { composer: COMPOSER, data, models: gathering.models } };
}

/** Checks and reads some fields of an object of a type, or else of a scene. */
export async function fetchFields(type: string | undefined, given: Values, files: DescribedFiles): Promise<Values> {
  const fetcher = new Fetcher(files);
  const fields = await fetcher.withLists(given) as Values;
  if (type !== undefined) return await fetcher.fields(validate(partOf(type), fields, "INVALID_INPUT") as Values);
  return await fetchRest(fetcher, validate(sceneSchema.partial(), fields, "INVALID_INPUT"));
}
