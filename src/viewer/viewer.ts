// A job's one input in a live window, with a camera that the user steers and a picture that follows its files.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Box } from "../base/box.ts";
import { asBacklotError, type BacklotError } from "../base/errors.ts";
import { addScaled, RADIANS_PER_DEGREE, type Size, toVec3, type Vec3, vec3 } from "../base/math.ts";
import { catalogOf } from "../job/catalog.ts";
import type { CheckedJob } from "../job/job.ts";
import { createRenderer } from "../library.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { rendererOptionsOf } from "../runner/local.ts";
import { type Camera, DEFAULT_FOV } from "../scene/camera.ts";
import { findSubject } from "../scene/subject.ts";
import { aimedCamera, targetPointOf } from "../shot/framing.ts";
import { loadInput } from "../shot/input.ts";
import { checkDrawable, prepareLook } from "../shot/look.ts";
import { type ReadyShot, setUpShot } from "../shot/shot.ts";
import { Orbit } from "../window/orbit.ts";

/** What makes a job show what the window does. */
export type PresentView =
  & Required<Pick<CheckedJob, "eye" | "target" | "fov" | "size">>
  & Pick<CheckedJob, "time" | "orthographic" | "up">;

export interface ViewerHooks {
  onOpen(renderer: Renderer): void;
  onKey(key: string, viewer: Viewer): void;
  /** The files were read again. With an error, the last good picture stays. */
  onReload(error?: BacklotError): void;
  onWarning(message: string): void;
}

interface Loaded extends Disposable {
  ready: ReadyShot;
  /** Whether it has an animation, or a shader that reads the time. */
  moves: boolean;
  /** Of its animation, in seconds. */
  duration: number | undefined;
  /** Around the model as it starts. */
  box: Box;
}

const WINDOW_SIZE: Size = [1024, 768];
/** An editor's save is several events. */
const SETTLE_MS = 80;
/** A device that is lost this often without showing a frame in between will not come back. */
const MOST_LOSSES = 3;

export class Viewer {
  playing = true;
  readonly #job: CheckedJob;
  readonly #input: string;
  readonly #hooks: ViewerHooks;
  #renderer!: Renderer;
  #loaded: Loaded | undefined;
  #camera: Camera | undefined;
  #orbit: Orbit | undefined;
  /** Where the shot's own camera was last seen to be. */
  #taken: Vec3 | undefined;
  #time: number;
  #posed: ReadyShot | undefined;
  #losses = 0;
  /** Pixels per unit of the size that a window is asked for. */
  #scale = 1;

  constructor(job: CheckedJob, hooks: ViewerHooks) {
    this.#job = job;
    this.#hooks = hooks;
    [this.#input] = [job.input].flat();
    this.#time = job.time ?? 0;
  }

  get view(): PresentView {
    const { position: eye, lens } = this.#camera!;
    const { target } = this.#orbit!;
    const orthographic = lens.type === "orthographic";
    const fov = orthographic
      ? 2 * Math.atan(lens.height / 2 / vec3.distance(eye, target)) / RADIANS_PER_DEGREE
      : (lens as { fov: number }).fov;
    const { model } = this.#loaded!.ready.shot;
    return {
      eye,
      target,
      fov,
      size: this.#renderer.window.size,
      time: this.#loaded!.moves ? this.#time : this.#job.time,
      orthographic,
      // A job that gives a camera leaves the model as it is stored, unless it is told otherwise.
      up: this.#job.up ?? (model.rotation[3] === 1 ? undefined : model.up),
    };
  }

  /** Settles when the window is closed. A lost context gets a new renderer, with the same view. */
  async run(signal: AbortSignal): Promise<void> {
    for (let size = this.#job.size ?? WINDOW_SIZE; !signal.aborted;) {
      const options = {
        ...rendererOptionsOf(this.#job),
        size,
        limits: this.#job.limit,
        onWarning: this.#hooks.onWarning,
      };
      await using renderer = this.#renderer = await createRenderer({ ...options, window: { title: this.#input } });
      try {
        return await this.#attend(signal);
      } catch (thrown) {
        const error = asBacklotError(thrown);
        if (signal.aborted || (renderer.closed && error.code === "DISPOSED")) return;
        if (!renderer.closed || ++this.#losses === MOST_LOSSES) throw error;
        this.#hooks.onWarning(`${error.message}; opening a new renderer`);
        size = renderer.window.size.map((side) => Math.max(1, Math.round(side / this.#scale))) as never;
      }
    }
  }

  async save(path: string): Promise<void> {
    const { window: { size, time } } = this.#renderer;
    const { quality, antialias } = this.#job;
    await this.#renderer.save(path, this.#loaded!.ready.shot.scene, this.#camera!, { size, time, quality, antialias });
  }

  /** Pauses, and goes some seconds on or back. It stays within an animation. */
  scrub(seconds: number): void {
    const { duration = Infinity } = this.#loaded!;
    const within = this.#time > duration && duration > 0 ? this.#time % duration : this.#time;
    const time = Math.max(0, Math.min(duration, within + seconds));
    this.playing = false;
    if (Number.isFinite(time)) this.#time = time;
    this.#renderer.window.title = `${this.#input}: ${this.#time.toFixed(2)} s`;
  }

  resetCamera(): void {
    this.#takeView(this.#loaded!.ready.cameraFor(0, this.#time));
  }

  close(): void {
    this.#renderer.close();
  }

  #takeView({ worldPosition: eye, worldMatrix, lens }: Camera): void {
    const forward = vec3.negate([0, 0, 0], vec3.normalize([0, 0, 0], worldMatrix.slice(8, 11)));
    const { box } = this.#loaded!;
    const depth = box.isEmpty ? 0 : vec3.dot(vec3.subtract([0, 0, 0], box.center, eye), forward);
    const distance = depth > 0 ? depth : 1;
    const target = targetPointOf(this.#job) ?? addScaled(eye, toVec3(forward), distance);
    const camera = aimedCamera(eye, target, {
      fov: lens.type === "perspective" ? lens.fov : DEFAULT_FOV,
      orthographic: false,
    });
    if (lens.type === "orthographic") camera.lens = { type: lens.type, height: lens.height };
    this.#taken = camera.position;
    this.#steer(camera, target);
  }

  #steer(camera: Camera, target: Vec3): void {
    const { window } = this.#renderer;
    this.#orbit?.dispose();
    this.#orbit = new Orbit(window, this.#camera = camera, target);
    window.show(this.#loaded!.ready.shot.scene, camera, this.#job);
  }

  async #attend(signal: AbortSignal): Promise<void> {
    const renderer = this.#renderer;
    const { window } = renderer;
    using stack = new DisposableStack();
    const close = (): void => this.close();
    signal.addEventListener("abort", close);
    stack.defer(() => signal.removeEventListener("abort", close));
    stack.defer(() => this.#loaded?.[Symbol.dispose]());
    this.#scale = window.size[0] / renderer.size[0];
    this.#hooks.onOpen(renderer);

    this.#loaded = await this.#load(signal);
    if (this.#camera) this.#steer(this.#camera, this.#orbit!.target);
    else this.resetCamera();
    window.on("key", (key) => this.#hooks.onKey(key, this));
    window.on("error", (error) => this.#report(error));
    window.on("frame", () => this.#losses = 0);
    window.on("tick", (seconds) => this.#advance(seconds));
    stack.use(this.#watch(signal));
    await window.closed;
  }

  #advance(seconds: number): void {
    const { ready, moves } = this.#loaded!;
    if (!moves) return;
    if (this.playing) this.#time += seconds;
    if (this.#renderer.window.time === this.#time && this.#posed === ready) return;
    this.#renderer.window.time = this.#time;
    this.#posed = ready;
    // A scene's keys would hold their end.
    const { duration } = this.#loaded!;
    const { scene } = ready.shot;
    const follows = this.#follows;
    const camera = ready.cameraFor(0, duration && this.#time > duration ? this.#time % duration : this.#time);
    if (follows) this.#takeView(camera);
    else if (ready.shot.scene !== scene) this.#steer(this.#camera!, this.#orbit!.target);
  }

  /** A camera that the scene moves is followed until the user steers. */
  get #follows(): boolean {
    const { plan, shot: { take } } = this.#loaded!.ready;
    const isCut = take.index > 0 || take.end !== undefined;
    return (plan.isGiven || isCut) && this.#camera?.position === this.#taken;
  }

  #report(error?: BacklotError): void {
    this.#renderer.window.title = error
      ? `${this.#input}: ${error.message.split("\n").slice(0, 2).join(" ")}`
      : this.#input;
    this.#hooks.onReload(error);
  }

  async #load(signal: AbortSignal): Promise<Loaded> {
    const renderer = this.#renderer;
    const job = { ...this.#job, size: renderer.window.size };
    const context = {
      loader: renderer,
      job,
      signal,
      task: { input: this.#input, name: "", ext: "" },
      onWarning: this.#hooks.onWarning,
    };
    using stack = new DisposableStack();
    checkDrawable(job, renderer);
    const look = stack.use(await prepareLook(job, await catalogOf(job), renderer));
    // As a run of frames, so that the camera starts out holding the whole motion.
    const ready = stack.use(await setUpShot(context, stack.use(await loadInput(context)), look, "sequence"));
    const timed = ready.shot.model.walk().some(({ material }) =>
      Object.values(material?.shader.data.files ?? {}).some((text) => /\bu(Time|Frame)\b/.test(text))
    );
    const { model, animation, duration = animation === null ? undefined : model.clip(animation).duration } = ready.shot;
    ready.cameraFor(0);
    const { box } = findSubject(model);
    const kept = stack.move();
    return { ready, duration, box, moves: timed || ready.moves, [Symbol.dispose]: () => kept.dispose() };
  }

  /** What was read again replaces what is shown only once a frame of it has been drawn. */
  async #reload(signal: AbortSignal): Promise<void> {
    let loaded: Loaded | undefined;
    try {
      loaded = await this.#load(signal);
      await this.#renderer.render(loaded.ready.shot.scene, this.#camera!, { size: [1, 1] });
      [loaded, this.#loaded] = [this.#loaded, loaded];
      // An edit to the scene's camera shows, unless the user has steered.
      if (this.#camera!.position === this.#taken && this.#loaded.ready.plan.isGiven) this.resetCamera();
      else this.#steer(this.#camera!, this.#orbit!.target);
      this.#report();
    } catch (error) {
      if (!this.#renderer.closed) this.#report(asBacklotError(error));
    } finally {
      loaded?.[Symbol.dispose]();
    }
  }

  /** Folders are watched, since an editor may save by putting a new file in the old one's place. */
  #watch(signal: AbortSignal): Disposable {
    const folders = new Set(this.#loaded!.ready.sources.map(dirname).filter((folder) => existsSync(folder)));
    const watcher = Deno.watchFs([...folders], { recursive: false });
    let timer: ReturnType<typeof setTimeout> | undefined;
    let reloads = Promise.resolve();
    (async () => {
      for await (const { kind, paths } of watcher) {
        if (kind === "access" || !paths.some((path) => this.#loaded!.ready.sources.includes(path))) continue;
        clearTimeout(timer);
        timer = setTimeout(() => reloads = reloads.then(() => this.#reload(signal)), SETTLE_MS);
      }
    })();
    return {
      [Symbol.dispose]() {
        clearTimeout(timer);
        watcher.close();
      },
    };
  }
}
