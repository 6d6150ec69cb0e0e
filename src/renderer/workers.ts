import { MessageChannel } from "node:worker_threads";
import { BacklotError } from "../base/errors.ts";
import { settlesWithin, Watchdog } from "../base/waiting.ts";
import {
  type ContextTicket,
  LOADER_COMMANDS,
  READBACK_COMMANDS,
  RENDER_COMMANDS,
  type StageAbilities,
  type StageSettings,
} from "../channel/protocol.ts";
import { closeSwapChain, createSwapChain, type SwapChainMemory } from "../channel/swap_chain.ts";
import type { Limits } from "../data/limits.ts";
import { type ContextGroup, type Device, type DeviceChoice, openDevice } from "../gpu/devices.ts";
import { Link, type LinkOptions } from "./link.ts";

export type LoaderLink = Link<typeof LOADER_COMMANDS, StageAbilities["loader"]>;
export type RenderLink = Link<typeof RENDER_COMMANDS, StageAbilities["render"]>;
export type ReadbackLink = Link<typeof READBACK_COMMANDS, StageAbilities["readback"]>;

export interface WorkersOptions extends Omit<LinkOptions, "onFailure" | "onActivity"> {
  device: DeviceChoice;
  loaders: number;
  limits: Limits;
  timeoutSeconds: number;
  /** The X11 display, for a renderer with a window. */
  x11?: Deno.PointerValue;
}

/** The caller's own context, which is stopped after the Workers and before the group goes. */
export interface Guest {
  /** The renderer takes no more work. */
  interrupt(reason: BacklotError): void;
  release(): Promise<void>;
  /** The group, and with it the window's surface, has gone. */
  leave(): void;
}

/** How long work that was told to stop gets to do so in order. A thread inside the driver cannot be interrupted. */
const GRACE_MS = 500;

/** One renderer's Workers and contexts: it starts them, wires them together and stops them. */
export class Workers {
  readonly loaders: LoaderLink[];
  readonly render: RenderLink;
  readonly readback: ReadbackLink;
  readonly limits: Limits;
  device!: Device;
  abilities!: StageAbilities;
  /** Why it takes no more work. */
  stoppedBy: BacklotError | undefined;
  /** For a window: the chain that live frames go through, and a context of the group for the presenter. */
  readonly liveChain: SwapChainMemory = createSwapChain("latest");
  guestTicket!: ContextTicket;
  guest: Guest | undefined;
  readonly #swapChain: SwapChainMemory = createSwapChain("queue");
  readonly #group: Promise<ContextGroup>;
  readonly #timeoutSeconds: number;
  /** The render Worker cannot time its own frames, since llvmpipe draws inside its calls. */
  readonly #watchdog: Watchdog;
  /** Work that its caller has stopped waiting for, and that has not ended. */
  readonly #abandoned = new Set<Promise<unknown>>();
  /** How many frames and buffers are on their way. */
  #frames = 0;
  #stopped: Promise<void> | undefined;

  private constructor(options: WorkersOptions) {
    this.limits = options.limits;
    this.#watchdog = new Watchdog(this.#timeoutSeconds = options.timeoutSeconds, () => this.#timeOut());
    const swapChain = this.#swapChain;
    const linkOptions = {
      ...options,
      onFailure: (error: BacklotError) => {
        this.stop(error);
      },
      onActivity: () => this.#watch(),
    };
    const channels = Array.from({ length: options.loaders }, () => new MessageChannel());
    this.#group = openDevice(options.device, options.loaders + (options.x11 ? 3 : 2), options.x11);
    this.loaders = channels.map(({ port1: uploads }, index) => {
      const settings: StageSettings["loader"] = { owner: index + 1, uploads };
      return new Link("loader", LOADER_COMMANDS, settings, [uploads], linkOptions);
    });
    const loaders = channels.map(({ port2 }) => port2);
    this.render = new Link(
      "render",
      RENDER_COMMANDS,
      { loaders, swapChain, liveChain: this.liveChain } satisfies StageSettings["render"],
      loaders,
      linkOptions,
    );
    this.readback = new Link(
      "readback",
      READBACK_COMMANDS,
      { swapChain } satisfies StageSettings["readback"],
      [],
      linkOptions,
    );
  }

  /** The Workers start and import their plugins while the device opens. */
  static async start(options: WorkersOptions): Promise<Workers> {
    const workers = new Workers(options);
    try {
      const { device, shimPath, address: group } = await workers.#group;
      const ticket = { shimPath, group, software: device.software, timeoutSeconds: options.timeoutSeconds };
      const [render, readback, loader] = await Promise.all([
        workers.render.grant({ ...ticket, index: 0 }),
        workers.readback.grant({ ...ticket, index: 1 }),
        ...workers.loaders.map((link, index) => link.grant({ ...ticket, index: index + 2 })),
      ]);
      return Object.assign(workers, {
        device,
        guestTicket: { ...ticket, index: options.loaders + 2 },
        abilities: { render, readback, loader },
      });
    } catch (error) {
      await workers.stop();
      throw error;
    }
  }

  /** The loader with the least to do. */
  get idlestLoader(): LoaderLink {
    return this.loaders.reduce((best, link) => link.pendingCount < best.pendingCount ? link : best);
  }

  /** Whether something that was aborted still occupies a Worker. */
  get stuck(): boolean {
    return this.#abandoned.size > 0;
  }

  /** Stops the renderer with `TIMEOUT` if no Worker is heard from for too long while `work` is pending. */
  timed<Result>(work: Promise<Result>): Promise<Result> {
    this.#frames++;
    this.#watch();
    return work.finally(() => {
      this.#frames--;
      return this.#watch();
    });
  }

  /** Slows a caller that asks for work faster than it is done, and waits for none of it. */
  holdBack(): void {
    if (!this.render.commands.holdBack(1000 * this.#timeoutSeconds)) this.#timeOut();
  }

  /** As `work`, but soon after an abort it rejects with the signal's reason, even if the work cannot stop. */
  async abortable<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
    if (!signal) return await work;
    const { promise: aborted, resolve } = Promise.withResolvers<unknown>();
    if (signal.aborted) resolve(signal);
    signal.addEventListener("abort", resolve);
    await Promise.race([Promise.allSettled([work]), aborted]);
    signal.removeEventListener("abort", resolve);
    if (signal.aborted) await this.giveUp(work);
    signal.throwIfAborted();
    return await work;
  }

  /** Waits a moment for work that was told to stop, and then no longer. */
  async giveUp(work: Promise<unknown>): Promise<void> {
    this.#abandoned.add(work);
    await settlesWithin(Promise.allSettled([work]).then(() => this.#abandoned.delete(work)), GRACE_MS);
  }

  /** Rejects whatever is pending. Each Worker then drains and lets go of its context. */
  stop(reason: BacklotError = new BacklotError("DISPOSED", "the renderer is closed")): Promise<void> {
    this.stoppedBy ??= reason;
    return this.#stopped ??= this.#stopInTime(reason);
  }

  #watch(): void {
    if (this.#frames > 0 && !this.stoppedBy) this.#watchdog.feed();
    else this.#watchdog[Symbol.dispose]();
  }

  #timeOut(): void {
    const problem = `no frame was finished in ${this.#timeoutSeconds} s`;
    this.stop(new BacklotError("TIMEOUT", `${problem}. \`timeoutSeconds\` allows longer.`));
  }

  async #stopInTime(reason: BacklotError): Promise<void> {
    const mayHang = this.stuck || reason.code === "TIMEOUT";
    const stopping = this.#stop(reason);
    if (!mayHang || await settlesWithin(stopping, GRACE_MS)) return await stopping;
    for (const link of [...this.loaders, this.render, this.readback]) link.abandon();
  }

  async #stop(reason: BacklotError): Promise<void> {
    this.guest?.interrupt(reason);
    const stops = [...this.loaders, this.render, this.readback].map((link) => link.stop(reason));
    closeSwapChain(this.#swapChain);
    closeSwapChain(this.liveChain);
    const released = (await Promise.all(stops)).every(Boolean);
    await this.guest?.release();
    const group = await this.#group.catch(() => undefined);
    // A Worker that died may still be inside a wait on the group, so then the group is left alone.
    if (released) await group?.destroy();
    this.guest?.leave();
  }
}
