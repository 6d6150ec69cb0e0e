// The modules that Node gets in place of each of the package's own. They have the same names, so any import works.
import config from "../deno.json" with { type: "json" };

const CLIENT = "clients/node/mod";
const namesOf = async (module: string): Promise<string[]> => Object.keys(await import(`../${module}`));

export const NODE_EXPORTS = {
  "./node": `./${CLIENT}.ts`,
  "./launch": "./clients/node/launch.ts",
  "./needs-deno": "./clients/node/needs_deno.ts",
};

/** By their paths in the library. */
export async function nodeEntries(): Promise<Record<string, string>> {
  const entries = Object.entries(config.exports).map(async ([entry, module]) => {
    const working = entry === "." ? await namesOf(`${CLIENT}.ts`) : [];
    const lines = [
      `import { needsDeno } from "./needs_deno.js";`,
      ...working.length > 0 ? [`export * from "./mod.js";`] : [],
      ...(await namesOf(module)).filter((name) => !working.includes(name))
        .map((name) => `export const ${name} = needsDeno("${name}");`),
    ];
    return [`clients/node/${entry === "." ? "index" : entry.slice(2)}.js`, lines.join("\n") + "\n"];
  });
  return Object.fromEntries(await Promise.all(entries));
}
