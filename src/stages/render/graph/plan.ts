// Works out which passes must run, and in what order, from what they read and write.
import { BacklotError } from "../../../base/errors.ts";
import { quote, suggest } from "../../../base/names.ts";
import type { Pass, View } from "../../../plugin/graph.ts";

export interface Step {
  pass: Pass;
  /** For each name that it reads, the step whose value it sees. */
  inputs: Map<string, Step>;
}

/** A pass that reads what it writes changes a value; any other that writes it makes one. */
export function modifies({ reads }: Pass, name: string): boolean {
  return Array.isArray(reads) && reads.includes(name);
}

/**
 * The steps that lead to the last pass of the list. A reader sees a name as the last pass before it in the list left
 * it, or else as it was made; so the core's passes, which come last, see every plugin's changes.
 */
export function plan(passes: Pass[], view: View): Step[] {
  const steps = new Map<Pass, Step>();

  function writerOf(name: string, reader: Pass): Pass | undefined {
    const writers = passes.filter(({ writes }) => writes.includes(name));
    const changes = writers.filter((pass) => modifies(pass, name) && passes.indexOf(pass) < passes.indexOf(reader));
    return changes.at(-1) ?? writers.find((pass) => !modifies(pass, name));
  }

  function visit(pass: Pass, path: Pass[]): Step {
    if (steps.has(pass)) return steps.get(pass)!;
    if (path.includes(pass)) {
      const cycle = [...path.slice(path.indexOf(pass)), pass].map(({ name }) => quote(name)).join(" needs ");
      throw new BacklotError("PLUGIN_FAILED", `the passes form a cycle: ${cycle}`);
    }
    const { reads = [] } = pass;
    const inputs = new Map<string, Step>();
    for (const name of typeof reads === "function" ? reads(view) : reads) {
      const writer = writerOf(name, pass);
      if (writer) inputs.set(name, visit(writer, [...path, pass]));
      // A computed list holds every uniform of some shaders, most of which are the materials' to set.
      else if (typeof reads !== "function") {
        const hint = suggest(name, passes.flatMap(({ writes }) => writes));
        throw new BacklotError(
          "PLUGIN_FAILED",
          `pass ${quote(pass.name)} reads ${quote(name)}, which no pass writes. ${hint}`,
        );
      }
    }
    return steps.getOrInsert(pass, { pass, inputs });
  }

  visit(passes.at(-1)!, []);
  return [...steps.values()];
}
