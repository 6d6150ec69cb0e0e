import { posix } from "node:path";
import { type AssetData, BacklotError, type LoadContext, quote, suggest } from "../../../plugin.ts";
import { readZip, type ZipEntry } from "../mesh_tools/mod.ts";
import { chooseParts, parseKit } from "./kit.ts";

/** The other models that come with one of these are its parts. */
const ROBOTS = [".urdf", ".xacro"];
/** Those that keep the most of a model come first, and any others last. */
const PREFERRED = [
  ...ROBOTS,
  ...".glb .gltf .usdz .fbx .zae .dae .usdc .usda .usd .3mf .obj .3ds .step .stp .stpz .iges .igs .ply .stl".split(" "),
];
const MOST_NESTED = 3;
const MOST_LISTED = 8;

/** Names as Windows and macOS compare them. */
const folded = (path: string): string => path.normalize("NFC").toLowerCase().replaceAll("\\", "/");

const extensionOf = ({ name }: ZipEntry): string => posix.extname(name).toLowerCase();

const isArchive = ({ name }: ZipEntry): boolean => /\.zip$/i.test(name);

function listed(names: string[]): string {
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : "";
  return names.slice(0, MOST_LISTED).map(quote).join(", ") + more;
}

/** The files of a zip within the zip, as if that were a folder. */
function unpack(archive: ZipEntry): ZipEntry[] {
  try {
    return [...archive.readZip().values()].map((entry) => ({
      ...entry,
      name: `${archive.name}/${entry.name}`,
      otherNames: () => entry.otherNames().map((name) => `${archive.name}/${name}`),
    }));
  } catch (error) {
    throw error instanceof BacklotError
      ? new BacklotError(error.code, `${quote(archive.name)}: ${error.message}`)
      : error;
  }
}

/** Whether a path is, or ends with the folders and name of, a pattern in which `*` matches anything. */
function fits(path: string, pattern: string): boolean {
  const text = `/${folded(path)}`;
  const pieces = `/${folded(pattern).replace(/^\.?\//, "")}`.split("*");
  const last = pieces.pop()!;
  let at = 0;
  for (const piece of pieces) {
    if ((at = text.indexOf(piece, at)) < 0) return false;
    at += piece.length;
  }
  return text.slice(at).endsWith(last);
}

function named(models: ZipEntry[], wanted: string): ZipEntry[] {
  const exact = models.filter(({ name }) => name === wanted);
  return exact.length > 0
    ? exact
    : models.filter((model) => [model.name, ...model.otherNames()].some((name) => fits(name, wanted)));
}

/** By format, then the one that is named as the zip is, then the least deep, then the largest. */
function inOrder(models: ZipEntry[], zipName: string): ZipEntry[] {
  const stemOf = (path: string): string => folded(posix.parse(path).name);
  const ranked = models.map((model) => {
    const format = PREFERRED.indexOf(extensionOf(model));
    const isNamesake = stemOf(model.name) === stemOf(zipName);
    return {
      model,
      ranks: [format < 0 ? PREFERRED.length : format, Number(!isNamesake), model.name.split("/").length, -model.size],
    };
  });
  ranked.sort((a, b) =>
    a.ranks.map((rank, i) => rank - b.ranks[i]).find(Boolean) ?? (a.model.name < b.model.name ? -1 : 1)
  );
  return ranked.map(({ model }) => model);
}

export async function parseZip(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const { entry: wanted } = context.options;
  // A model in JSON, such as a scene, is known only by its content, so it must be asked for.
  const extensions = [...context.extensions, .../\.json$/i.test(wanted ?? "") ? [".json"] : []];
  const isModel = (entry: ZipEntry): boolean =>
    !isArchive(entry) && extensions.some((extension) => entry.name.toLowerCase().endsWith(extension));
  const candidatesIn = (entries: ZipEntry[]): ZipEntry[] =>
    wanted === undefined ? entries.filter(isModel) : named(entries.filter(isModel), wanted);
  let entries = [...readZip(bytes, context.limits).values()];
  for (let depth = 0; depth < MOST_NESTED && candidatesIn(entries).length === 0; depth++) {
    entries = entries.flatMap((entry) => isArchive(entry) ? unpack(entry) : entry);
  }

  const found = inOrder(candidatesIn(entries), context.name);
  if (found.length === 0) {
    const models = entries.filter(isModel).map(({ name }) => name);
    if (models.length > 0) {
      throw new BacklotError(
        "NOT_FOUND",
        `it holds no model ${quote(wanted)}. ${suggest(wanted!, models.slice(0, 1000))}`,
      );
    }
    const contents = entries.length > 0 ? `only ${listed(entries.map(({ name }) => name))}` : "nor any file";
    throw new BacklotError("UNSUPPORTED", `it holds no model that can be read, ${contents}`);
  }
  const isRobot = ROBOTS.includes(extensionOf(found[0]));
  const candidates = isRobot ? found.filter((model) => extensionOf(model) === extensionOf(found[0])) : found;
  const isChosen = isRobot || wanted !== undefined || context.options.scene !== undefined;
  const parts = isChosen ? [candidates[0]] : chooseParts(candidates, context.name);
  const files = Object.fromEntries(entries.map((entry) => [entry.name, entry]));
  const parse = (model: ZipEntry): Promise<AssetData> =>
    context.parse({ name: model.name, bytes: model.read(), files });
  const warnOf = (shown: ZipEntry[]): void => {
    const others = candidates.filter((model) => !shown.includes(model)).map(({ name }) => name);
    if (shown.length > 1) {
      const rest = others.length > 0 ? `, without ${listed(others)}` : "";
      context.warn(`showing ${shown.length} parts side by side${rest}. \`entry\` picks one model.`);
    } else if (others.length > 0) {
      const choice = `showing ${quote(shown[0].name)}, of ${candidates.length} models`;
      context.warn(`${choice}. \`entry\` picks another: ${listed(others)}`);
    }
  };
  if (parts.length === 1) {
    warnOf(parts);
    return await parse(parts[0]);
  }
  const { asset, shown } = await parseKit(parts, parse, context);
  warnOf(shown);
  return asset;
}
