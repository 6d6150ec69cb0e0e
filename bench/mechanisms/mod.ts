// What each of the renderer's mechanisms buys, against the plain way of doing the same work on the same bindings.
import type { Inputs } from "../support/inputs.ts";
import { callerTime } from "./caller.ts";
import { distinctMeshes } from "./distinct.ts";
import { threadedLoad } from "./load.ts";
import { pipelinedReadback } from "./readback.ts";
import { submission } from "./submission.ts";

export async function mechanisms(inputs: Inputs): Promise<void> {
  for (const measure of [threadedLoad, submission, distinctMeshes, pipelinedReadback, callerTime]) {
    await measure(inputs);
  }
}
