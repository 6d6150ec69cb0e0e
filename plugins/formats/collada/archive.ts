// A zip of a Collada file and its textures, whose manifest names the file.
import { unescape } from "node:querystring";
import { type AssetData, checkLimit, invalid, type LoadContext, quote } from "../../../plugin.ts";
import { readZip } from "../mesh_tools/mod.ts";
import { descendant, readXml, textOf } from "../mesh_tools/xml.ts";

export function parseZae(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const entries = readZip(bytes, context.limits);
  const models = [...entries.keys()].filter((name) => /\.[dz]ae$/i.test(name));
  const manifest = entries.get("manifest.xml")?.read();
  const root = manifest && readXml(manifest, context, (depth) => checkLimit(context.limits, "depth", depth));
  const named = unescape(textOf(descendant(root, "dae_root")).replace(/#.*/s, "")).replaceAll("\\", "/").replace(
    /^\.?\//,
    "",
  );
  const listed = models.find((name) => name.toLowerCase() === named.toLowerCase());
  const name = listed ?? models[0] ?? invalid("it holds no .dae file");
  if (!listed && models.length > 1) {
    context.warn(`no manifest says which of its models to show, so it is ${quote(name)}`);
  }
  return context.parse({ name, bytes: entries.get(name)!.read(), files: Object.fromEntries(entries) });
}
