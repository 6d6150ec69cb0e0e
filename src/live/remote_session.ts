// A live scene on a service. Its objects are also built here, with no device, which tells the files that each needs.
import { resolve } from "node:path";
import { BacklotError, checkArgument } from "../base/errors.ts";
import type { Device } from "../gpu/devices.ts";
import { DevicelessLoader } from "../info/deviceless.ts";
import { catalogOf } from "../job/catalog.ts";
import { stampOf } from "../job/sources.ts";
import { Connection } from "../runner/remote/connection.ts";
import { diskOf, portable } from "../runner/remote/copies.ts";
import { checkSendable, pluginNames } from "../runner/remote/sent_job.ts";
import type { Reply } from "../wire/messages.ts";
import { Entry, type Fields } from "./entry.ts";
import type { Adding, Disks, Drawing, KeyedChange, Opening, Saving, SentView } from "./protocol.ts";
import { saveScene } from "./save.ts";

type Changing = { changes: KeyedChange[] };

export class RemoteSession implements AsyncDisposable {
  /** Is told of the warnings of the call in hand. */
  warn: (message: string) => void = () => {};
  device!: Device;
  readonly #service: Connection;
  readonly #opening: Opening;
  readonly #loader: DevicelessLoader;
  readonly #entries = new Map<number, Entry>();
  /** The files that the service has of each entry, with their stamps. */
  readonly #sent = new Map<number, string>();
  /** The session lasts as long as the call that began it. */
  #lease: AsyncGenerator<Reply> | undefined;
  readonly #leaving = new AbortController();
  #id = "";

  private constructor(service: Connection, opening: Opening, loader: DevicelessLoader) {
    this.#service = service;
    this.#opening = opening;
    this.#loader = loader;
  }

  static async open(address: string, opening: Opening, warn: (message: string) => void): Promise<RemoteSession> {
    const { size, folder, look, plugin, reading: { missingTextures, limits } } = opening;
    checkSendable({ device: opening.device });
    const loader = await DevicelessLoader.open(await catalogOf({ plugin }), { isClient: true });
    await using stack = new AsyncDisposableStack();
    const session = stack.use(new RemoteSession(new Connection(address), opening, loader));
    session.warn = warn;
    await session.#load(0, look);
    session.#lease = session.#service.replies("sessions", {}, session.#leaving.signal);
    session.#id = (await session.#lease.next()).value.value;
    const sent = { size, look, folder: portable(folder), reading: { missingTextures, limits } };
    session.device = await session.#call("open", { ...sent, plugins: await pluginNames({ plugin }) }, [0]);
    stack.move();
    return session;
  }

  async add({ key, parent, object, reading }: Adding): Promise<unknown> {
    checkArgument("type" in object, 'an object needs a "type"');
    await this.#load(key, object, parent, reading);
    try {
      return await this.#call("add", { key, parent, object, missingTextures: reading?.missingTextures }, [key]);
    } catch (error) {
      this.#drop(key);
      throw error;
    }
  }

  remove({ keys }: { keys: number[] }): Promise<unknown> {
    for (const key of keys) this.#drop(key);
    return this.#call("remove", { keys }, []);
  }

  change(request: Changing): Promise<unknown> {
    return this.#withChanges("change", request);
  }

  async draw(drawing: Drawing, signal: AbortSignal, onView: (view: SentView) => void): Promise<void> {
    await this.#withChanges("draw", drawing, signal, onView);
  }

  picture(request: Changing): Promise<unknown> {
    return this.#withChanges("picture", request);
  }

  pick(request: Changing): Promise<unknown> {
    return this.#withChanges("pick", request);
  }

  async save({ path, ...saving }: Saving): Promise<void> {
    const { folder } = this.#opening;
    const more = await this.#withChanges<Fields & { objects: Fields[] }>("savedView", saving);
    await saveScene(resolve(folder, path), [...this.#entries.values()], folder, more);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#leaving.abort();
    await this.#service.release();
  }

  async #load(key: number, fields: Fields, parent?: number, reading: Adding["reading"] = {}): Promise<void> {
    const entry = new Entry(fields, {
      loader: this.#loader,
      folder: this.#opening.folder,
      reading: { ...this.#opening.reading, ...reading },
      materials: () => this.#entries.get(0)?.fields.materials,
      warn() {}, // The service gives the same warnings.
    }, parent ? this.#entries.get(parent) : undefined);
    await entry.load();
    this.#entries.set(key, entry);
  }

  #drop(key: number): void {
    this.#entries.get(key)?.[Symbol.dispose]();
    this.#entries.delete(key);
    this.#sent.delete(key);
  }

  /** Makes a call's changes here first, and takes them back if the service refuses it. */
  async #withChanges<Result>(
    method: string,
    request: Changing,
    signal?: AbortSignal,
    onView?: (view: SentView) => void,
  ): Promise<Result> {
    const earlier = new Map<Entry, Fields>();
    const { materials } = this.#entries.get(0)!.fields;
    const groups = Map.groupBy(request.changes, ({ key }) => key);
    try {
      for (const [key, changes] of groups) {
        const entry = this.#entries.get(key);
        checkArgument(entry, "the object is not in this renderer's scene");
        const { fields } = entry;
        if (!await entry.change(changes)) earlier.set(entry, fields);
      }
      const hasOtherMaterials = this.#entries.get(0)!.fields.materials !== materials;
      for (const entry of hasOtherMaterials ? this.#entries.values().drop(1) : []) await entry.load();
      const keys = hasOtherMaterials ? this.#entries.keys() : groups.keys();
      return await this.#call<Result>(method, request, [...keys], signal, onView);
    } catch (error) {
      for (const [entry, fields] of earlier) await entry.load(fields);
      throw error;
    }
  }

  /** `keys` are of the entries that may need files which the service lacks. */
  async #call<Result>(
    method: string,
    request: object,
    keys: number[],
    signal?: AbortSignal,
    onView?: (view: SentView) => void,
  ): Promise<Result> {
    const disks: Disks = {};
    const stamps = new Map<number, string>();
    for (const key of keys) {
      const { files } = this.#entries.get(key)!;
      stamps.set(key, JSON.stringify([...files].map((path) => [path, stampOf(path)])));
      if (stamps.get(key) !== this.#sent.get(key)) disks[key] = diskOf(files);
    }
    const result = await this.#service.call<Result>(`call?session=${this.#id}`, { ...request, method, disks }, {
      signal,
      onEvent: (event, value) => event === "onView" ? onView?.(value as SentView) : this.warn(value as string),
    }).catch((error) => {
      // Its client then builds the scene again.
      throw error?.code === "NO_DEVICE" && method !== "open" ? new BacklotError("CONTEXT_LOST", error.message) : error;
    });
    for (const [key, stamp] of stamps) this.#sent.set(key, stamp);
    return result;
  }
}
