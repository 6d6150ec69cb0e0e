import type { BacklotError } from "../base/errors.ts";
import type { CommandTable, Handlers } from "../channel/commands.ts";
import type { Manifest } from "../data/plugin.ts";
import type { Context } from "../gpu/context.ts";

/** What may be sent ahead of a request's reply. */
export interface Replies {
  progress(value: unknown, transfer?: ArrayBuffer[]): void;
  warn(message: string): void;
}

/** What a Worker gives the stage that it runs. */
export interface StageHost {
  readonly context: Context;
  readonly plugins: readonly Manifest[];
  /** Does some work and replies with its result, whose arrays are transferred, or with its error. It never rejects. */
  answer(request: number, work: (replies: Replies) => unknown): Promise<void>;
  /** Runs work that nobody asked for. If it fails, the renderer does. */
  background(work: () => Promise<void>): void;
}

/** One renderer's use of one Worker. */
export interface Stage<Table extends CommandTable = CommandTable, Abilities = unknown> {
  commands: Table;
  handlers: Handlers<Table>;
  abilities: Abilities;
  /** Called when the ring is closed, to end any waits of its own. */
  interrupt?(): void;
  /** Called once no work is left, while the context is still current. */
  stop?(): void | Promise<void>;
}

/** Errors after which a context, or the protocol between contexts, cannot be trusted. */
export function isFatal({ code }: BacklotError): boolean {
  return code === "CONTEXT_LOST" || code === "TIMEOUT";
}
