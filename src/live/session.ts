// A renderer and a scene that a client keeps open and changes. Its calls never overlap.
import { resolve } from "node:path";
import { checkArgument } from "../base/errors.ts";
import { identity, type Size } from "../base/math.ts";
import type { NumberArray } from "../base/npy.ts";
import { valueIn } from "../data/description.ts";
import type { Device } from "../gpu/devices.ts";
import { type Catalog, catalogOf } from "../job/catalog.ts";
import { checkJob, STREAM } from "../job/job.ts";
import { createRenderer } from "../library.ts";
import { pictureSize, type Texture } from "../material/texture.ts";
import type { FinishedFile } from "../renderer/destination.ts";
import type { DrawOptions } from "../renderer/frame.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { rendererOptionsOf } from "../runner/local.ts";
import { Camera } from "../scene/camera.ts";
import { Model } from "../scene/model.ts";
import type { Node } from "../scene/node.ts";
import { Scene } from "../scene/scene.ts";
import { checkLook } from "../shot/direction.ts";
import { type Look, prepareLook } from "../shot/look.ts";
import { type ReadyShot, setUpShot } from "../shot/shot.ts";
import { Entry, type Fields, type Surroundings } from "./entry.ts";
import type {
  Adding,
  CameraChoice,
  Disks,
  Drawing,
  Facts,
  KeyedChange,
  Opening,
  Owner,
  Saving,
  SentHit,
  SentView,
  Viewing,
} from "./protocol.ts";
import { saveScene } from "./save.ts";
import { Whole } from "./whole.ts";

const TRIAL_SIZE = 4;
const NEVER = new AbortController().signal;

const innerModelOf = (model: Model): Model | undefined =>
  model.walk().drop(1).find((node) => node instanceof Model) as Model | undefined;

/** What each node of an entry's model is called: its name, or else its index. */
function namesWithin(model: Model): Map<Node, string> {
  return new Map(innerModelOf(model)?.walk().drop(1).map((node, index) => [node, node.name || `${index}`]));
}

/** The pictures that came with its description, with whether each holds colours. A model's own have been read. */
function picturesOf({ model }: Entry): Map<Texture, boolean | undefined> {
  const pictures = new Map<Texture, boolean | undefined>();
  for (const material of new Set(model.walk().flatMap(({ parts }) => parts).map(({ material }) => material))) {
    for (const [name, value] of material.snapshot().values) {
      const given = "textures" in value ? value.textures.filter(({ source }) => "bytes" in source) : [];
      for (const texture of given) pictures.getOrInsert(texture, material.shader.properties[name].srgb);
    }
  }
  return pictures;
}

/** The changes that hold for one view alone. */
function placingsOf({ poses = [], joints = [] }: Viewing): KeyedChange[] {
  return [
    ...poses.map(({ key, path, pose }) => ({ key, path: [...path, "pose"], value: pose })),
    ...joints.map(({ key, values }) => ({ key, path: ["joints"], value: values })),
  ];
}

export class Session implements AsyncDisposable {
  /** Is told of the warnings of the call in hand. */
  warn: (message: string) => void = () => {};
  readonly #opening: Opening;
  readonly #disks: Disks | undefined;
  readonly #renderer: Renderer;
  readonly #catalog: Catalog;
  readonly #look: Look;
  readonly #entries = new Map<number, Entry>();
  readonly #whole = new Whole(this.#entries);
  readonly #model: Model;
  readonly #scene = new Scene();
  /** The scene as a job's features last dressed it, with what that depended on. */
  #dressed: { ready: ReadyShot; key: string; time: number | undefined } | undefined;

  private constructor(opening: Opening, renderer: Renderer, catalog: Catalog, look: Look, disks?: Disks) {
    this.#disks = disks;
    this.#opening = opening;
    this.#renderer = renderer;
    this.#catalog = catalog;
    this.#look = look;
    this.#model = new Model({ name: "scene", recipe: { build: () => this.#whole, [Symbol.dispose]() {} }, users: 0 });
  }

  /** With `disks`, it reads nothing but those. */
  static async open(opening: Opening, warn: (message: string) => void, disks?: Disks): Promise<Session> {
    const { size, device, plugin, without, reading: { limits } } = opening;
    const catalog = await catalogOf({ plugin, without });
    const job = checkJob({ input: STREAM, output: STREAM, size, device, plugin, without }, catalog);
    await using stack = new AsyncDisposableStack();
    const renderer = stack.use(await createRenderer({ ...rendererOptionsOf(job), size: job.size, limits }));
    const session = new Session(opening, renderer, catalog, await prepareLook(job, catalog, renderer), disks);
    session.warn = warn;
    const look = new Entry(opening.look, session.#surroundings(0));
    await look.load();
    checkLook(look.model.description!, catalog);
    session.#entries.set(0, look);
    stack.move();
    return session;
  }

  get device(): Device {
    return this.#renderer.device;
  }

  async add({ key, parent: within, object, reading }: Adding): Promise<Facts> {
    const parent = within ? this.#entry(within) : undefined;
    checkArgument(!parent || parent.fields.type === "group", "only a group can hold other objects");
    checkArgument("type" in object, 'an object needs a "type"');
    const entry = new Entry(object, this.#surroundings(key, reading), parent);
    await entry.load();
    await this.#readPictures(entry).catch((error) => {
      entry[Symbol.dispose]();
      throw error;
    });
    const facts = this.#factsOf(entry);
    (parent?.node ?? this.#model).add(entry.model);
    this.#entries.set(key, entry);
    this.#undress();
    return facts;
  }

  remove({ keys }: { keys: number[] }): void {
    this.#undress();
    for (const key of keys) {
      this.#entry(key)[Symbol.dispose]();
      this.#entries.delete(key);
    }
  }

  /** Each object's changes are made all or none. Gives what there now is to know of those that were loaded anew. */
  async change({ changes }: { changes: KeyedChange[] }): Promise<Record<number, Facts>> {
    const facts: Record<number, Facts> = {};
    const groups = [...Map.groupBy(changes, ({ key }) => key)];
    // If one fails, the client keeps none of those that it was waiting on, which are the last.
    for (
      const [key, own] of groups.sort(([a], [b]) =>
        Number(a === changes.at(-1)!.key) - Number(b === changes.at(-1)!.key)
      )
    ) {
      const entry = this.#entry(key);
      const { fields, model } = entry;
      const hasOnlyMoved = await entry.change(own);
      if (!hasOnlyMoved || this.#dressed?.ready.isMeasured) this.#undress();
      if (key === 0) await this.#adoptLook(fields, own);
      else await this.#adopt(entry, fields, own, hasOnlyMoved);
      if (key !== 0 && entry.model !== model) facts[key] = this.#factsOf(entry);
    }
    return facts;
  }

  /** Tells of each view as it comes, while the next ones are drawn. */
  async draw(drawing: Drawing, signal: AbortSignal, onView: (view: SentView) => void): Promise<void> {
    const { views } = drawing;
    await this.change(drawing);
    const restores = placingsOf(views[0]).map(({ key, path }) => ({
      key,
      path,
      value: valueIn(this.#entry(key).fields, path) ?? null,
    }));
    // A pose can be set at once only where there is one already.
    const unmoved = ({ path }: KeyedChange): unknown => path.at(-1) === "pose" ? identity() : {};
    await this.change({ changes: restores.map((each) => ({ ...each, value: each.value ?? unmoved(each) })) });
    try {
      const { camera, options, arrange } = await this.#prepare({ ...drawing, changes: [] });
      const frames = this.#renderer.frames(this.#scene, camera, {
        ...options,
        signal,
        count: views.length,
        fps: Number.MAX_VALUE,
        // Flow leads to the views before and after, and from the first and the last to themselves.
        update: ({ frame }) => arrange(views[Math.max(0, Math.min(views.length - 1, frame))]),
      });
      const ownerOf = this.#owners();
      for await (const { width, height, ids, frame: _, time: __, ...arrays } of frames) {
        const owners = ids.map(({ id, count, node }) => ({ id, count, ...ownerOf(node) }));
        onView({ width, height, arrays: arrays as Record<string, NumberArray>, owners });
      }
    } finally {
      await this.change({ changes: restores });
    }
  }

  async picture({ format, quality, ...drawing }: Drawing & { format: string; quality?: number }): Promise<Uint8Array> {
    const { camera, options } = await this.#prepare(drawing);
    const files: FinishedFile[] = [];
    const take = (finished: FinishedFile[]): void => {
      files.push(...finished);
    };
    await this.#renderer.save({ name: () => `picture.${format}`, take }, this.#scene, camera, { ...options, quality });
    return files[0].bytes!;
  }

  async pick({ x, y, ...drawing }: Drawing & { x: number; y: number }): Promise<SentHit | null> {
    const { camera, options: { size } } = await this.#prepare(drawing);
    const { node, ...hit } = await this.#renderer.pick(this.#scene, camera, x, y, { size }) ?? {};
    return node ? { ...this.#owners()(node), ...hit } as SentHit : null;
  }

  async save({ path, ...saving }: Saving): Promise<void> {
    const { folder } = this.#opening;
    const more = await this.savedView(saving);
    await saveScene(resolve(folder, path), [...this.#entries.values()], folder, more);
  }

  /** What a saved scene needs besides its entries, to give the same picture. */
  async savedView({ changes, camera }: Omit<Saving, "path">): Promise<Fields & { objects: Fields[] }> {
    await this.change({ changes });
    const given = typeof camera === "object" ? [{ type: "camera", ...camera }] : [];
    // In a file, cameras are counted in the order of the tree.
    const own = new Set(this.#whole.cameras);
    const cameras = [...this.#model.walk().filter((node) => own.has(node as Camera)), this.#whole.given];
    const chosen = camera === undefined ? {} : { camera: cameras.indexOf(this.#cameraOf(camera)) };
    return { size: this.#entry(0).fields.size ?? this.#opening.size, ...chosen, objects: given };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#renderer.close();
  }

  #surroundings(key: number, reading: Adding["reading"] = {}): Surroundings {
    return {
      loader: this.#renderer,
      disk: () => this.#disks && (this.#disks[key] ?? {}),
      folder: this.#opening.folder,
      reading: { ...this.#opening.reading, ...reading },
      materials: () => this.#entries.get(0)?.fields.materials,
      warn: (message) => this.warn(message),
    };
  }

  #entry(key: number): Entry {
    const entry = this.#entries.get(key);
    checkArgument(entry, "the object is not in this renderer's scene");
    return entry;
  }

  #factsOf({ model }: Entry): Facts {
    const inner = innerModelOf(model);
    const { min, max, isEmpty } = model.bounds();
    return {
      bounds: isEmpty ? null : [min, max],
      variants: inner?.variants ?? [],
      animations: inner?.clips ?? [],
      nodes: [...new Set(namesWithin(model).values())],
      materials: [...new Set(model.materials.map(({ name }) => name))],
      joints: model.walk().map(({ extras }) => Object(extras?.joint)).filter(({ name, mimic }) => name && !mimic)
        .map(({ name, limits }) => ({ name, limits })).toArray(),
    };
  }

  async #readPictures(entry: Entry): Promise<void> {
    await Promise.all([...picturesOf(entry)].map(([texture, srgb]) => this.#renderer.preload(texture, { srgb })));
  }

  /** A change that would fail the next picture is taken back. */
  async #adopt(entry: Entry, earlier: Fields, changes: KeyedChange[], hasOnlyMoved: boolean): Promise<void> {
    try {
      if (!hasOnlyMoved) await this.#readPictures(entry);
      const aimsAnew = changes.some(({ path, value }) => path.at(-1) === "target" && typeof value === "string");
      if (aimsAnew) this.#model.pose(null);
    } catch (error) {
      this.#undress();
      await entry.load(earlier);
      throw error;
    }
  }

  /** The same of a look. Only drawing tells whether its names and its settings are right. */
  async #adoptLook(earlier: Fields, changes: KeyedChange[]): Promise<void> {
    const [look, ...objects] = this.#entries.values();
    const reloadObjects = async (): Promise<void> => {
      for (const entry of objects) await entry.load();
    };
    const hasOtherMaterials = look.fields.materials !== earlier.materials;
    try {
      checkLook(look.model.description!, this.#catalog);
      if (hasOtherMaterials) await reloadObjects();
      if (changes.some(({ path, value }) => path[0] === "settings" || !["number", "boolean"].includes(typeof value))) {
        await this.draw(
          { changes: [], views: [{}], options: { size: TRIAL_SIZE, passes: ["color"] } },
          NEVER,
          () => {},
        );
      }
    } catch (error) {
      this.#undress();
      await look.load(earlier);
      if (hasOtherMaterials) await reloadObjects();
      throw error;
    }
  }

  #cameraOf(choice: CameraChoice): Camera {
    if (typeof choice === "object") return this.#whole.given;
    if (typeof choice === "string") return this.#model.camera(choice);
    const [camera] = this.#entry(choice).model.cameras;
    checkArgument(camera, "that object is no camera");
    return camera;
  }

  #undress(): void {
    this.#dressed?.ready[Symbol.dispose]();
    this.#dressed = undefined;
  }

  /** Gives the camera that every view is drawn by, and what sets the scene for one. */
  async #prepare(
    { changes, views: [first], options: given }: Drawing,
  ): Promise<{ camera: Camera; options: DrawOptions; arrange(view: Viewing): void }> {
    await this.change({ changes });
    const { plugin, without, device, size: usual, reading: { limits: limit } } = this.#opening;
    const { given: calibrated, cameras } = this.#whole;
    const place = (view: Viewing): void => {
      const { camera } = view;
      if (typeof camera === "object") {
        const { position, rotation, lens } = Camera.fromOpenCV(camera);
        Object.assign(calibrated, { position, rotation, lens });
      }
      for (const change of placingsOf(view)) {
        const need = change.path.at(-1) === "pose"
          ? "a pose is 4 by 4 numbers"
          : "a view cannot set joints that have keys";
        checkArgument(this.#entry(change.key).place(change), need);
      }
    };
    place(first);
    const size: Size = pictureSize(given.size ?? this.#entry(0).fields.size as Size ?? usual);
    const index = first.camera === undefined ? undefined : cameras.indexOf(this.#cameraOf(first.camera));
    const key = JSON.stringify([size, index, given.passes, first.time === undefined]);
    if (this.#dressed?.key !== key || (this.#dressed.ready.isMeasured && this.#dressed.time !== first.time)) {
      this.#undress();
    }
    if (!this.#dressed) {
      const fields = {
        input: STREAM,
        output: STREAM,
        plugin,
        without,
        limit,
        device,
        size,
        camera: index,
        time: first.time,
        pass: given.passes,
        metadata: false,
      };
      const context = {
        loader: this.#renderer,
        job: checkJob(fields, this.#catalog),
        task: { input: STREAM, name: "scene", ext: "json" },
        scene: this.#scene,
        onWarning: this.warn,
      };
      this.#dressed = { ready: await setUpShot(context, this.#model, this.#look, "still"), key, time: first.time };
    }
    const { ready } = this.#dressed;
    const arrange = (view: Viewing): Camera => {
      place(view);
      return ready.cameraFor(0, view.time ?? 0);
    };
    return {
      camera: arrange(first),
      arrange,
      options: { ...given, size, time: first.time, onWarning: this.warn } as DrawOptions,
    };
  }

  #owners(): (node: Node) => Owner {
    const keys = new Map<Node, number>(this.#entries.entries().map(([key, { model }]) => [model, key]));
    const names = new Map(this.#entries.values().flatMap(({ model }) => namesWithin(model)));
    return (node) => {
      const line: Node[] = [];
      for (let above: Node | undefined = node; above; above = above.parent) line.push(above);
      return {
        name: names.get(node) ?? node.name,
        keys: line.flatMap((each) => keys.get(each) ?? []),
        names: line.map((each) => names.get(each) ?? each.name).filter(Boolean),
      };
    };
  }
}
