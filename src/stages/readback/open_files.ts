import { about, BacklotError } from "../../base/errors.ts";
import { systemReason } from "../../base/files.ts";
import { quote } from "../../base/names.ts";
import type { Received } from "../../channel/commands.ts";
import type { ClosedFile, READBACK_COMMANDS } from "../../channel/protocol.ts";
import { Signal } from "../../channel/signal.ts";
import type { OutputFormatInfo, OutputSettings } from "../../data/output.ts";
import type { Manifest } from "../../data/plugin.ts";
import { blame } from "../../plugin/blame.ts";
import type { Packing, Picture, Sink } from "../../plugin/sinks.ts";
import { describeFormats, type Writers, writersOf } from "../../plugin/writers.ts";
import { stagePlugins } from "../plugins.ts";
import { type Draft, fileDraft, memoryDraft, type ScratchFolder, scratchFolder } from "./drafts.ts";

/** A file in the making. Its steps run one after another, and after a failure each rejects with that failure. */
class OpenFile {
  readonly #name: string;
  readonly #warnings = new Set<string>();
  #plugin: string | undefined;
  #draft: Draft | undefined;
  #scratch: ScratchFolder | undefined;
  #sink: Sink | undefined;
  #steps: Promise<void> = Promise.resolve();
  #opened: Promise<void> | undefined;
  #halted = false;
  #finished = false;
  #aborting: Promise<void> | undefined;

  constructor(name: string) {
    this.#name = name;
  }

  open(
    writers: Promise<Writers>,
    extension: string,
    path: string | undefined,
    settings: OutputSettings,
  ): Promise<void> {
    return this.#opened = this.#step(async () => {
      const { plugin, formats } = await writers;
      const format = formats.get(extension)!;
      this.#plugin = plugin;
      const draft = this.#draft = path === undefined ? memoryDraft() : await fileDraft(this.#name, path);
      const context = {
        ...settings,
        warn: (message: string) => {
          this.#warnings.add(message);
        },
        scratch: async () => (this.#scratch ??= await scratchFolder()).path,
      };
      this.#sink = await (format.stream?.(draft.write, context) ?? format.open!(await draft.path(), context));
    });
  }

  /** A failure to open is reported by the first write. */
  async packing(): Promise<Packing | undefined> {
    await this.#opened?.catch(() => {});
    return this.#sink?.packing;
  }

  write(picture: Promise<Picture>): Promise<void> {
    picture.catch(() => {}); // It may reject before its turn.
    return this.#step(async () => await this.#sink!.write(await picture));
  }

  async finish(): Promise<ClosedFile> {
    let bytes: Uint8Array | undefined;
    try {
      await this.#step(async () => {
        await this.#sink!.finish?.();
        if (this.#halted) throw new Error("it was stopped"); // An abort may have ended it early.
        this.#finished = true;
        bytes = await this.#draft!.finish();
        await this.#scratch?.remove();
      });
    } catch (error) {
      await this.abort();
      throw error;
    }
    return { bytes, warnings: [...this.#warnings] };
  }

  /** The failure that led here is the one to report, so those of tidying up are dropped. */
  async abort(): Promise<undefined> {
    await this.#steps.catch(() => {});
    await this.#abortSink();
    await this.#draft?.discard();
    await this.#scratch?.remove();
  }

  /** Aborts the sink without waiting for its turn, which a stalled one would never give. Later steps fail. */
  halt(): void {
    this.#halted = true;
    if (this.#sink && !this.#finished) this.#abortSink();
  }

  #abortSink(): Promise<void> {
    return this.#aborting ??= Promise.try(() => this.#sink?.abort?.()).catch(() => {});
  }

  #step(step: () => Promise<void>): Promise<void> {
    return this.#steps = this.#steps.then(() =>
      (this.#halted ? Promise.reject(new Error("it was stopped")) : step()).catch((cause) => {
        const error = cause instanceof BacklotError
          ? cause
          : new BacklotError("OUTPUT_FAILED", systemReason(cause), { cause });
        const failure = about(`cannot write ${quote(this.#name)}`, error, "OUTPUT_FAILED");
        throw this.#plugin === undefined ? failure : blame(this.#plugin, failure);
      })
    );
  }
}

/** The formats that plugins can write, and the files that are open. */
export class OpenFiles {
  readonly formatInfo: Record<string, OutputFormatInfo> = {};
  /** What loads the plugin of each extension. */
  readonly #writers = new Map<string, () => Promise<Writers>>();
  readonly #open = new Map<number, OpenFile>();

  static async open(manifests: readonly Manifest[]): Promise<OpenFiles> {
    const files = new OpenFiles();
    for (const { writes, load } of stagePlugins(manifests, writersOf)) {
      const formats = writes ?? describeFormats(await load());
      Object.assign(files.formatInfo, formats);
      for (const extension of Object.keys(formats)) files.#writers.set(extension, load);
    }
    return files;
  }

  open(
    { file: id, name, draft, format: extension, settings, halt }: Received<typeof READBACK_COMMANDS.openFile>,
  ): Promise<void> {
    const file = new OpenFile(name);
    this.#open.set(id, file);
    if (halt) new Signal(halt).until(() => undefined).then(() => file.halt());
    return file.open(this.#writers.get(extension)!(), extension, draft, settings);
  }

  packingOf(id: number): Promise<Packing | undefined> {
    return this.#open.get(id)!.packing();
  }

  write(id: number, picture: Promise<Picture>): Promise<void> {
    return this.#open.get(id)!.write(picture);
  }

  close(id: number, keep: boolean): Promise<ClosedFile | undefined> {
    const file = this.#open.get(id)!;
    this.#open.delete(id);
    return keep ? file.finish() : file.abort();
  }

  haltAll(): void {
    for (const file of this.#open.values()) file.halt();
  }

  async abortAll(): Promise<void> {
    await Promise.all([...this.#open.keys()].map((id) => this.close(id, false)));
  }
}
