// A renderer that stays open. All its state is kept here, so a new process can take over after a crash. Node loads this
// file too.
import { resolve } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { BacklotError, checkArgument, printWarning } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import { checkKeys, quote, suggest } from "../base/names.ts";
import { type Bytes, withoutBlobs } from "../data/bytes.ts";
import { changed, valueIn } from "../data/description.ts";
import type { ModelObject, SceneDescription, SceneObject } from "../data/scene_description.ts";
import type { CallHooks } from "../wire/caller.ts";
import {
  changesFor,
  type Held,
  type Holder,
  jointsWith,
  LiveObject,
  numbersOf,
  type Settings,
  snapshotOf,
  targets,
} from "./objects.ts";
import type {
  CameraChoice,
  Drawing,
  Facts,
  KeyedChange,
  Opening,
  ReadingOptions,
  SentHit,
  SentView,
  Viewing,
} from "./protocol.ts";
import { DRAWING, type LiveDrawing, type LiveHit, type LiveView, type LiveViewing, VIEWING, viewOf } from "./views.ts";

/** The way to a session. */
export interface Connection {
  /** False once the session is lost. */
  readonly open: boolean;
  call<Result>(method: string, request: object, hooks?: CallHooks): Promise<Result>;
  retire(): void;
}

/** What a live renderer starts with. */
export interface LiveOptions extends ReadingOptions {
  /** Of its pictures; 640 by 480 by default. */
  size?: Size | number;
  /** As the flag `--device` takes it. */
  device?: string | number;
  /** The address of a service to draw on; `BACKLOT_URL` by default. */
  remote?: string;
  /** The paths of plugins. */
  plugin?: readonly string[];
  /** Its first objects and its look. */
  scene?: Partial<SceneDescription>;
  /** Receives what does not stop a call, in place of standard error. */
  onWarning?(message: string): void;
}

/** A scene that stays on a device, and of which only changes are sent. Calls take effect in the order of their making. */
export abstract class LiveClient implements AsyncDisposable {
  readonly #opening: Omit<Opening, "look">;
  readonly #onWarning: (message: string) => void;
  /** By key, with the scene's look under 0. */
  readonly #held = new Map<number, Held>();
  readonly #handles = new Map<number, LiveObject>();
  /** The changes of place that have not been sent, by where they go. */
  #queued = new Map<string, KeyedChange>();
  #connection: Connection | undefined;
  #calls: Promise<unknown> = Promise.resolve();
  #lastKey = 0;
  #initial: Partial<SceneDescription> | undefined;

  readonly #holder: Holder = {
    change: (held, changesOf) =>
      this.#inTurn(async (queued) => {
        const own = await changesOf();
        const changes = own.map((change) => ({ ...change, key: held.key }));
        // Its own come last, since they may mend one that was assigned.
        const facts = await this.#call<Record<number, Facts>>("change", { changes: [...queued, ...changes] });
        for (const { path, value } of own) held.object = changed(held.object, path, value);
        // What was assigned meanwhile is later, and wins.
        for (const { key, path, value } of this.#queued.values()) {
          if (key === held.key) held.object = changed(held.object, path, value);
        }
        held.facts = facts[held.key] ?? held.facts;
      }),
    queue: (held, { path, value }) => {
      checkArgument(this.#held.get(held.key) === held, "the object is not in this renderer's scene");
      held.object = changed(held.object, path, value);
      this.#queued.set(JSON.stringify([held.key, path]), { key: held.key, path, value });
    },
  };

  /** Nothing starts until the first call. */
  constructor(options: LiveOptions = {}) {
    checkKeys("a LiveRenderer", options, [
      "size",
      "device",
      "remote",
      "plugin",
      "scene",
      "onWarning",
      "root",
      "missingTextures",
      "limits",
    ]);
    const { size = [640, 480], device, remote, plugin = [], scene = {}, onWarning = printWarning, root, ...reading } =
      options;
    checkArgument(typeof scene === "object", "`scene` takes a scene itself. `load` takes a scene's file.");
    const located = { ...reading, root: root && resolve(root) };
    this.#opening = {
      size,
      device,
      remote,
      plugin: plugin.map((path) => resolve(path)),
      folder: process.cwd(),
      reading: located,
    };
    this.#onWarning = onWarning;
    this.#initial = snapshotOf(scene);
    this.#held.set(0, { key: 0, object: {} });
  }

  /** Starts a session. */
  protected abstract connect(): unknown;

  /** Adds an object as a scene would say it, to the scene or to a group. */
  add(object: SceneObject, parent?: LiveObject): Promise<LiveObject> {
    const given = snapshotOf(object);
    return this.#inTurn(
      async () => this.#add(await withoutBlobs(given) as SceneObject, parent && this.#keyOf(parent)),
      false,
    );
  }

  /** Adds a model from any path, or from memory, with its axes as its file states them. */
  load(file: string | URL | Bytes, fields: Partial<ModelObject> = {}): Promise<LiveObject> {
    return this.add({
      type: "model",
      file: typeof file === "string" ? pathToFileURL(file) : file,
      up: "stated",
      ...fields,
    });
  }

  /** The first object of some name. */
  get(name: string): Promise<LiveObject> {
    return this.#inTurn(() => {
      const names = [...this.#held.values()].flatMap(({ object }) => object.name as string ?? []);
      const { key } = [...this.#held.values()].find(({ object }) => object.name === name) ?? {};
      if (key) return this.#handles.get(key)!;
      throw new BacklotError("NOT_FOUND", `there is no object ${quote(name)}. ${suggest(name, names)}`);
    }, false);
  }

  /** Takes an object out, with any that it holds, and frees it. */
  remove(object: LiveObject): Promise<void> {
    return this.#inTurn(() => this.#remove(this.#keyOf(object)), false);
  }

  /** Changes the scene's own fields, such as `env` or `background`. */
  set(fields: Settings<Omit<SceneDescription, "objects" | "backlot">>): Promise<void> {
    const given = snapshotOf(fields);
    const held = this.#held.get(0)!;
    checkArgument(!("objects" in given), "objects come by `add`, and go by `remove`");
    return this.#holder.change(held, async () => changesFor(held.object, [], await withoutBlobs(given) as object));
  }

  /** Draws one view. */
  async render(options: LiveViewing & LiveDrawing = {}): Promise<LiveView> {
    checkKeys("`render`", options, [...VIEWING, ...DRAWING]);
    const { camera, time, poses, joints, ...drawing } = options;
    return (await this.renderStack([{ camera, time, poses, joints }], drawing))[0];
  }

  /** Draws several views, which is faster than one by one. All have cameras of one kind, and poses of the same things. */
  renderStack(viewings: readonly LiveViewing[], drawing: LiveDrawing = {}): Promise<LiveView[]> {
    checkKeys("drawing", drawing, DRAWING);
    const { signal, passes = ["color", "depth"], ...options } = drawing;
    const views = viewings.map((viewing) => this.#viewingOf(viewing));
    const kindOf = ({ camera, time, poses, joints }: Viewing): string =>
      JSON.stringify([
        typeof camera === "object" || camera,
        time === undefined,
        poses!.map(({ key, path }) => [key, path]),
        joints!.map(({ key }) => key),
      ]);
    checkArgument(
      new Set(views.map(kindOf)).size === 1,
      "a stack needs views that differ only in their poses, joints, times and OpenCV cameras",
    );
    return this.#inTurn(async (changes) => {
      const drawn: LiveView[] = [];
      const request: Drawing = { changes, views, options: { ...options, passes } };
      await this.#call("draw", request, signal, (view) => drawn.push(viewOf(view)));
      return drawn;
    });
  }

  /** Draws one view as a file in memory; a PNG by default. */
  picture(
    options: Omit<LiveViewing, "poses" | "joints"> & Omit<LiveDrawing, "passes" | "normalSpace"> & {
      format?: string;
      quality?: number;
    } = {},
  ): Promise<Uint8Array> {
    checkKeys("`picture`", options, ["camera", "time", "size", "antialias", "signal", "format", "quality"]);
    const { camera, time, signal, format = "png", quality, ...drawing } = options;
    const views = [this.#viewingOf({ camera, time })];
    return this.#inTurn((changes) =>
      this.#call("picture", { changes, views, options: drawing, format, quality }, signal)
    );
  }

  /** What lies under a pixel, counted from the top left. */
  pick(
    x: number,
    y: number,
    options: Pick<LiveViewing, "camera" | "time"> & Pick<LiveDrawing, "size"> = {},
  ): Promise<LiveHit | undefined> {
    checkKeys("`pick`", options, ["camera", "time", "size"]);
    const { size, ...viewing } = options;
    const views = [this.#viewingOf(viewing)];
    return this.#inTurn(async (changes) => {
      const hit = await this.#call<SentHit | null>("pick", { changes, views, options: { size }, x, y });
      if (!hit?.keys.length) return undefined;
      const { keys: [key], name: node, names: _, ...rest } = hit;
      return { object: this.#handles.get(key)!, node, ...rest };
    });
  }

  /** Writes a scene file that gives the same picture. What that needs goes into a folder beside it. */
  save(path: string, { camera }: Pick<LiveViewing, "camera"> = {}): Promise<void> {
    const chosen = this.#viewingOf({ camera }).camera;
    return this.#inTurn((changes) => this.#call("save", { path: resolve(path), changes, camera: chosen }));
  }

  /** Ends its session. Using it again starts another. */
  async close(): Promise<void> {
    const closing = this.#calls.then(async () => {
      if (this.#connection?.open) await this.#connection.call("close", {});
      this.#connection?.retire();
    });
    this.#calls = closing.catch(() => {});
    await closing;
  }

  /** Calls `close()`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #keyOf(handle: object): number {
    const { held } = targets.get(handle) ?? {};
    checkArgument(held && this.#held.get(held.key) === held, "the object is not in this renderer's scene");
    return held.key;
  }

  #viewingOf(viewing: LiveViewing): Viewing {
    checkKeys("a view", viewing, VIEWING);
    const { camera, time, poses = [], joints = [] } = viewing;
    const postures = [...joints].map(([robot, values]) => (
      { key: this.#keyOf(robot), values: jointsWith(targets.get(robot)!.held, values) as Record<string, number> }
    ));
    const listed = [...poses].map(([handle, pose]) => (
      { key: this.#keyOf(handle), path: targets.get(handle)!.path, pose: numbersOf("pose", pose, [16]) }
    ));
    const choice = camera instanceof LiveObject ? this.#keyOf(camera) : snapshotOf(camera) as CameraChoice;
    return { camera: choice, time, poses: listed, joints: postures };
  }

  /** With `sendsQueued`, the work is given the changes of place so far. They are kept for the next call if it fails. */
  #inTurn<Result>(work: (queued: KeyedChange[]) => Result | Promise<Result>, sendsQueued = true): Promise<Result> {
    const queued = sendsQueued ? this.#queued : new Map<string, KeyedChange>();
    if (sendsQueued) this.#queued = new Map();
    const turn = this.#calls.then(async () => {
      try {
        await this.#start();
        return await work([...queued.values()].filter(({ key }) => this.#held.has(key)));
      } catch (error) {
        for (const [place, change] of queued) {
          if (!this.#queued.has(place) && valueIn(this.#held.get(change.key)?.object, change.path) === change.value) {
            this.#queued.set(place, change);
          }
        }
        throw error;
      }
    });
    this.#calls = turn.catch(() => {});
    return turn;
  }

  #call<Result>(
    method: string,
    request: object,
    signal?: AbortSignal,
    onView?: (view: SentView) => void,
  ): Promise<Result> {
    const onEvent = (event: string, value: unknown): void =>
      event === "onView" ? onView!(value as SentView) : this.#onWarning(value as string);
    return this.#connection!.call<Result>(method, request, { signal, onEvent }).catch((error) => {
      // The next call builds the scene again, on a new renderer.
      if (["CONTEXT_LOST", "CRASHED"].includes(error?.code)) this.#connection!.retire();
      throw error;
    });
  }

  async #start(): Promise<void> {
    if (this.#connection?.open) return;
    const connection = this.#connection = this.connect() as Connection;
    const [look, ...objects] = this.#held.values();
    try {
      const { objects: first = [], backlot: _, version: __, $schema: ___, ...rest } = await withoutBlobs(
        this.#initial ?? {},
      ) as SceneDescription;
      if (this.#initial) look.object = rest;
      await this.#call("open", { ...this.#opening, look: look.object });
      for (const { facts: _, ...adding } of objects) await this.#call("add", adding);
      for (const object of first) await this.#add(object);
      this.#initial = undefined;
    } catch (error) {
      if (this.#initial) { for (const key of this.#handles.keys()) this.#held.delete(key); }
      if (connection.open) await connection.call("close", {});
      connection.retire();
      throw error;
    }
  }

  async #add(given: SceneObject, parent?: number): Promise<LiveObject> {
    const { objects = [], ...group } = given as { objects?: SceneObject[] };
    const isGroup = given?.type === "group";
    const held: Held = { key: ++this.#lastKey, parent, object: isGroup ? group : given };
    held.facts = await this.#call<Facts>("add", held);
    const handle = new LiveObject({ held, path: [], holder: this.#holder });
    this.#held.set(held.key, held);
    this.#handles.set(held.key, handle);
    try {
      for (const object of isGroup ? objects : []) await this.#add(object, held.key);
    } catch (error) {
      await this.#remove(held.key);
      throw error;
    }
    return handle;
  }

  async #remove(top: number): Promise<void> {
    const keys = new Set([top]);
    for (const { key, parent } of this.#held.values()) if (keys.has(parent!)) keys.add(key);
    for (const key of keys) {
      this.#held.delete(key);
      this.#handles.delete(key);
    }
    await this.#call("remove", { keys: [...keys] });
  }
}
