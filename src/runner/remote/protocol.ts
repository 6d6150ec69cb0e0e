// What a client and a service say to each other. A call is one of src/wire's messages, posted to /call, and its answer
// is a stream of them: any events, and then its result or its error. A client cancels a call by leaving.
import type { ModelBytes } from "../../data/asset.ts";
import type { Task } from "../../job/task.ts";

export const CALL_TYPE = "application/x-backlot-call";

/** Stands in a call for the bytes of a file that the service holds. The call's query lists them all. */
export interface HeldFile {
  heldAs: string;
}

export interface TaskCall {
  /** The options that a request may give, with their files in memory. */
  fields: Record<string, unknown>;
  /** The template of its files' names on the client. A service writes nothing there. */
  output?: string;
  task?: Omit<Task, "input"> & { input: ModelBytes };
  /** The names of the plugins that it adds. */
  plugins: string[];
  /** They count where they are lower than the service's. */
  limit?: Record<string, number>;
}
