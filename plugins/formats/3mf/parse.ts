import {
  type AssetData,
  type AssetNode,
  BacklotError,
  Box,
  checkLimit,
  invalid,
  type LoadContext,
  type MeshData,
  quote,
  suggest,
} from "../../../plugin.ts";
import { addPlaced, type Budget, type ZipEntry } from "../mesh_tools/mod.ts";
import { type ModelDocument, type ModelObject, readDocument, type Reference } from "./document.ts";
import { Materials } from "./materials.ts";
import { Package } from "./package.ts";
import { Properties } from "./properties.ts";
import { type ObjectSettings, type Project, readProject, type Settings } from "./slicer.ts";
import { buildObject, type Run } from "./surfaces.ts";

/** The build items of one of a slicer's plates. */
function onPlate(build: Reference[], { plates }: Project, wanted: number | string): Reference[] {
  const plate = plates.find(({ name }) => name === wanted) ?? (/^\d+$/.test(`${wanted}`) ? plates[+wanted] : undefined);
  if (!plate) {
    if (plates.length === 0 && `${wanted}` === "0") return build;
    const hint = suggest(`${wanted}`, plates.map(({ name }) => name));
    throw new BacklotError("NOT_FOUND", `there is no plate ${quote(wanted)}. ${hint}`);
  }
  const items = Map.groupBy(build, ({ objectId }) => objectId);
  return plate.items.flatMap(({ objectId, instance }) => items.get(objectId)?.[instance] ?? []);
}

/** Follows the build down to its meshes. An object's meshes are made once, however often it is placed. */
class Assembly {
  readonly nodes: AssetNode[] = [];
  readonly meshes: MeshData[] = [];
  readonly materials: Materials;
  readonly root: ModelDocument;
  readonly project: Project;
  readonly #package: Package;
  readonly #context: LoadContext;
  readonly #documents = new Map<ZipEntry, ModelDocument>();
  readonly #properties = new Map<ModelDocument, Properties>();
  /** By object and filament. */
  readonly #shapes = new Map<ModelObject, Map<number, AssetNode[]>>();
  /** 0 while an object is being counted. */
  readonly #counts = new Map<ModelObject, number>();
  readonly #structure: Budget = {
    reserve: (bytes) => checkLimit(this.#context.limits, "structureBytes", this.#structureBytes += bytes),
  };
  #structureBytes = 0;

  constructor(parts: Package, context: LoadContext) {
    this.#package = parts;
    this.#context = context;
    this.materials = new Materials(parts);
    this.root = this.#read(parts.rootModel());
    this.project = readProject(parts, this.#structure);
  }

  get omitted(): string[] {
    return [...new Set([...this.#documents.values()].flatMap(({ omitted }) => [...omitted]))];
  }

  /** How many nodes an object comes to. A few objects can multiply to billions, so this comes before any is made. */
  count(reference: Reference, from: ModelDocument, depth = 1): number {
    const { document, object } = this.#resolve(reference, from);
    const known = this.#counts.get(object);
    if (known === 0) invalid(`object ${object.id} is a component of itself`);
    if (known) return known;
    checkLimit(this.#context.limits, "depth", depth);
    this.#counts.set(object, 0);
    const runs = this.project.objects.get(object.id)?.runs.length ?? 0;
    const count = object.components.reduce(
      (sum, component) => sum + this.count(component, document, depth + 1),
      1 + runs,
    );
    checkLimit(this.#context.limits, "nodes", count);
    return this.#counts.set(object, count).get(object)!;
  }

  /** Gives the index of the node. `part` is what a slicer says of a component. */
  place(reference: Reference, from: ModelDocument, depth = 1, inherited = 0, part?: Settings): number {
    checkLimit(this.#context.limits, "depth", depth);
    const { document, object } = this.#resolve(reference, from);
    const settings = depth === 1 ? this.project.objects.get(object.id) : undefined;
    const filament = Math.min(part?.filament || settings?.filament || inherited, this.project.filaments.length + 1);
    const shapes = object.triangles ? this.#shapesOf(object, document, filament, settings) : [];
    const byId = Map.groupBy(settings?.components ?? [], ({ objectId }) => objectId);
    const children = object.components.flatMap((component) => {
      // Parts that share a mesh have one id, and come in order.
      const own = byId.get(component.objectId)?.shift();
      return this.#isPrinted(own) ? this.place(component, document, depth + 1, filament, own) : [];
    });
    const isLone = shapes.length === 1 && shapes[0].position!.every((value) => value === 0);
    for (const shape of isLone ? [] : shapes) children.push(this.nodes.push({ ...shape }) - 1);
    const name = part?.name || settings?.name || object.name || `object ${object.id}`;
    const scaled = reference.matrix.map((value, i) => i < 12 ? value * document.metres / from.metres : value);
    return addPlaced(this.nodes, { name, children, parts: isLone ? shapes[0].parts : undefined }, scaled);
  }

  #resolve({ objectId, path }: Reference, from: ModelDocument): { document: ModelDocument; object: ModelObject } {
    const part = path
      ? this.#package.find(path, from.part) ?? invalid(`its part ${quote(path)} is missing`)
      : from.part;
    const document = this.#read(part);
    return {
      document,
      object: document.objects.get(objectId) ?? invalid(`${quote(part.name)} has no object ${objectId}`),
    };
  }

  #read(part: ZipEntry): ModelDocument {
    return this.#documents.getOrInsertComputed(part, () => readDocument(part, this.#context, this.#structure));
  }

  #isPrinted(settings: Settings | undefined): boolean {
    if (settings?.role === "negative") this.root.omitted.add("the cuts that negative parts make");
    return (settings?.role ?? "part") === "part";
  }

  #runsOf({ triangles }: ModelObject, filament: number, settings?: ObjectSettings): Run[] {
    const count = triangles!.corners.length / 3;
    if (!settings?.runs.length) return [{ first: 0, last: count - 1, filament }];
    const sorted = settings.runs.toSorted((a, b) => a.first - b.first);
    const fits = sorted.every(({ first, last }, i) =>
      Number.isInteger(first) && first > (sorted[i - 1]?.last ?? -1) && last >= first - 1 && last < count
    );
    if (!fits) invalid("the slicer's list of volumes does not fit the mesh");
    return sorted.filter((run) => this.#isPrinted(run)).map((run) => ({ ...run, filament: run.filament || filament }));
  }

  /** A node for each run of an object's triangles. */
  #shapesOf(object: ModelObject, document: ModelDocument, filament: number, settings?: ObjectSettings): AssetNode[] {
    return this.#shapes.getOrInsertComputed(object, () => new Map()).getOrInsertComputed(filament, () => {
      const runs = this.#runsOf(object, filament, settings);
      const properties = this.#properties.getOrInsertComputed(document, () => new Properties(document));
      const { origin, pieces } = buildObject(object, runs, properties, this.project, this.#context);
      checkLimit(this.#context.limits, "parts", this.meshes.length + pieces.length);
      return [...Map.groupBy(pieces, ({ run }) => run)].map(([run, own]) => ({
        name: runs[run].name,
        position: origin,
        parts: own.map(({ look, mesh }) => ({
          mesh: this.meshes.push(mesh) - 1,
          material: this.materials.indexOf(look, document, Math.min(...Box.around(mesh.positions).size)),
        })),
      }));
    });
  }
}

export function parse3mf(bytes: Uint8Array, context: LoadContext): AssetData {
  const parts = new Package(bytes, context.limits);
  const assembly = new Assembly(parts, context);
  const { nodes, meshes, materials, root, project } = assembly;
  const { scene } = context.options;
  const items = scene === undefined ? root.build : onPlate(root.build, project, scene);
  checkLimit(context.limits, "nodes", items.reduce((sum, item) => sum + assembly.count(item, root), 0));
  const children = items.map((item) => assembly.place(item, root));
  const omitted = assembly.omitted.join(", ");
  if (meshes.length === 0) {
    if (omitted) throw new BacklotError("UNSUPPORTED", `it has no triangles, and these cannot be drawn: ${omitted}`);
    const isSliced = parts.find("Metadata/plate_1.gcode");
    invalid(
      isSliced
        ? "it is a sliced plate, with G-code and no model. Save the project instead."
        : "its build has no triangles",
    );
  }
  if (omitted) context.warn(`drawn without ${omitted}`);
  const plates = project.plates.filter(({ items }) => items.length > 0).length;
  if (plates > 1 && scene === undefined) context.warn(`all of its ${plates} plates are shown. \`scene\` picks one.`);
  nodes.push({ name: "build", children });
  const space = { axes: "z", metres: root.metres } as const;
  return { nodes, meshes, materials: materials.list, images: materials.images, space };
}
