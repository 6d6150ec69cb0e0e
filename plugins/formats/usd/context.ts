import { checkLimit, type LoadContext } from "../../../plugin.ts";

/** A load's context, which gives each warning once however many prims have cause for it. */
export interface Context extends LoadContext {
  /** Counts the estimated bytes of objects that describe the model. */
  spend(bytes: number): void;
}

/** Past this many, more warnings would tell nobody anything. */
const MOST_WARNINGS = 50;

export function extend(context: LoadContext): Context {
  const warned = new Set<string>();
  let spent = 0;
  return {
    ...context,
    spend: (bytes) => checkLimit(context.limits, "structureBytes", spent += bytes),
    warn(message) {
      if (warned.size > MOST_WARNINGS || warned.has(message)) return;
      context.warn(warned.add(message).size > MOST_WARNINGS ? "there is more that cannot be drawn" : message);
    },
  };
}
