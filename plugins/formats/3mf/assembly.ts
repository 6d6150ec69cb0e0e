// Follows a 3MF's build down to its meshes. An object's meshes are made once, however often it is placed.
import {
  type AssetNode,
  Box,
  checkLimit,
  identity,
  invalid,
  invert,
  type LoadContext,
  type MeshData,
  multiply,
  quote,
} from "../../../plugin.ts";
import { addPlaced, type Budget, type ZipEntry } from "../mesh_tools/mod.ts";
import type { ColorChange } from "./color_changes.ts";
import { type ModelDocument, type ModelObject, readDocument, type Reference, type Triangles } from "./document.ts";
import { Materials } from "./materials.ts";
import type { Solid, Subtract } from "./negative.ts";
import type { Package } from "./package.ts";
import { Properties } from "./properties.ts";
import { type ObjectSettings, type Project, readProject, type Settings } from "./slicer.ts";
import { type Bands, buildObject, type Run } from "./surfaces.ts";

/** What an object takes from those above it. */
interface Inherited {
  depth: number;
  filament: number;
  /** What a slicer says of it as a component. */
  part?: Settings;
  /** From its parent to the bed. */
  matrix: number[];
  /** Those of its plate. */
  changes: ColorChange[];
  /** What is cut out of it, placed in its parent. */
  negatives: Solid[];
}

/** All that makes an object's meshes differ from one use to the next. */
interface Variant {
  filament: number;
  settings?: ObjectSettings;
  bands?: Bands;
  /** Placed in the object. */
  negatives: Solid[];
}

const UNCUT = "the cuts of negative parts in meshes that are painted, open or very large";

const isPrinted = (settings: Settings | undefined): boolean => (settings?.role ?? "part") === "part";
const lastOf = ({ corners }: Triangles): number => corners.length / 3 - 1;

/** A reference's matrix, from the units of the part that has the object to those of the part that names it. */
const matrixOf = ({ matrix }: Reference, inner: ModelDocument, outer: ModelDocument): number[] =>
  matrix.map((value, i) => i < 12 ? value * inner.metres / outer.metres : value);

/** PrusaSlicer's volumes, or else the whole mesh. */
function runsOf(triangles: Triangles, settings?: ObjectSettings): (Run & Settings)[] {
  const last = lastOf(triangles);
  if (!settings?.runs.length) return [{ first: 0, last, filament: 0, role: "part" }];
  const sorted = settings.runs.toSorted((a, b) => a.first - b.first);
  const fits = sorted.every((run, i) =>
    Number.isInteger(run.first) && run.first > (sorted[i - 1]?.last ?? -1) && run.last >= run.first - 1 &&
    run.last <= last
  );
  return fits ? sorted : invalid("the slicer's list of volumes does not fit the mesh");
}

/** Whether a run has painting or properties on its triangles, which cutting would lose. */
function isDecorated({ paint, properties }: Triangles, { first, last }: Run): boolean {
  return properties.length > 0 || paint.keys().some((triangle) => triangle >= first && triangle <= last);
}

export class Assembly {
  readonly nodes: AssetNode[] = [];
  readonly meshes: MeshData[] = [];
  readonly materials: Materials;
  readonly root: ModelDocument;
  readonly project: Project;
  readonly #package: Package;
  readonly #context: LoadContext;
  readonly #documents = new Map<ZipEntry, ModelDocument>();
  readonly #properties = new Map<ModelDocument, Properties>();
  /** By object and variant. */
  readonly #shapes = new Map<ModelObject, Map<string, AssetNode[]>>();
  /** 0 while an object is being counted. */
  readonly #counts = new Map<ModelObject, number>();
  readonly #bounds = new Map<ModelObject, Box>();
  /** A number for each thing that a variant's key names. */
  readonly #ids = new Map<object, number>();
  readonly #structure: Budget = {
    reserve: (bytes) => checkLimit(this.#context.limits, "structureBytes", this.#structureBytes += bytes),
  };
  #structureBytes = 0;
  #subtract: Subtract | undefined;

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

  /** Loads what cuts negative parts, if the project has any. */
  async prepare(): Promise<void> {
    const hasNegatives = this.project.objects.values()
      .some(({ components, runs }) => [...components, ...runs].some(({ role }) => role === "negative"));
    if (hasNegatives) this.#subtract = await (await import("./negative.ts")).startSubtracting();
  }

  /** How many nodes an object comes to. A few objects can multiply to billions, so this comes before any is made. */
  count(reference: Reference, from: ModelDocument = this.root, depth = 1): number {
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

  /** The box around a build item with its modifiers, in millimetres. It makes no meshes. */
  boundsOf(item: Reference): Box {
    const around = (reference: Reference, from: ModelDocument, depth: number): Box => {
      checkLimit(this.#context.limits, "depth", depth);
      const { document, object } = this.#resolve(reference, from);
      const own = this.#bounds.getOrInsertComputed(object, () => {
        const box = Box.around(object.triangles?.coordinates.view() ?? []);
        for (const component of object.components) box.addBox(around(component, document, depth + 1));
        return box;
      });
      return new Box().addBox(own, matrixOf(reference, document, from));
    };
    this.count(item);
    return new Box().addBox(around(item, this.root, 1), this.#toMillimetres);
  }

  /** Adds a build item, and gives the index of its node. `changes` are those of its plate. */
  place(item: Reference, changes: ColorChange[]): number {
    return this.#place(item, this.root, { depth: 1, filament: 0, matrix: this.#toMillimetres, changes, negatives: [] });
  }

  get #toMillimetres(): number[] {
    return identity().map((value, i) => i < 12 ? 1000 * this.root.metres * value : value);
  }

  #place(reference: Reference, from: ModelDocument, inherited: Inherited): number {
    const { depth, part, changes } = inherited;
    checkLimit(this.#context.limits, "depth", depth);
    const { document, object } = this.#resolve(reference, from);
    const settings = depth === 1 ? this.project.objects.get(object.id) : undefined;
    const wanted = part?.filament || settings?.filament || inherited.filament;
    const filament = Math.min(wanted, this.project.filaments.length + 1);
    const local = matrixOf(reference, document, from);
    const matrix = multiply(inherited.matrix, local);
    const negatives = inherited.negatives.map((solid) => ({ ...solid, matrix: multiply(invert(local), solid.matrix) }));
    const bands = changes.length > 0 ? { changes, heightRow: [2, 6, 10, 14].map((i) => matrix[i]) } : undefined;
    const shapes = object.triangles ? this.#shapesOf(object, document, { filament, settings, bands, negatives }) : [];

    const byId = Map.groupBy(settings?.components ?? [], ({ objectId }) => objectId);
    // Parts that share a mesh have one id, and come in order.
    const components = object.components.map((component) => ({
      component,
      own: byId.get(component.objectId)?.shift(),
    }));
    for (const { component, own } of components) {
      if (own?.role === "negative") negatives.push(...this.#solidsOf(component, document));
    }
    const children = components.filter(({ own }) => isPrinted(own)).map(({ component, own }) =>
      this.#place(component, document, { depth: depth + 1, filament, part: own, matrix, changes, negatives })
    );
    const isLone = shapes.length === 1 && shapes[0].position!.every((value) => value === 0);
    for (const shape of isLone ? [] : shapes) children.push(this.nodes.push({ ...shape }) - 1);
    const name = part?.name || settings?.name || object.name || `object ${object.id}`;
    return addPlaced(this.nodes, { name, children, parts: isLone ? shapes[0].parts : undefined }, local);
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

  /** A component's mesh, if it has one. */
  #solidsOf(component: Reference, from: ModelDocument): Solid[] {
    const { document, object: { triangles } } = this.#resolve(component, from);
    if (!triangles) return [];
    return [{ triangles, first: 0, last: lastOf(triangles), matrix: matrixOf(component, document, from) }];
  }

  #keyOf({ filament, bands, negatives }: Variant): string {
    const idOf = (thing: object): number => this.#ids.getOrInsert(thing, this.#ids.size);
    const cuts = negatives.map(({ triangles, matrix }) => [idOf(triangles), matrix]);
    const key = `${filament} ${bands && [idOf(bands.changes), bands.heightRow]} ${cuts}`;
    this.#structure.reserve(key.length);
    return key;
  }

  /** A node for each run of an object's triangles. */
  #shapesOf(object: ModelObject, document: ModelDocument, variant: Variant): AssetNode[] {
    return this.#shapes.getOrInsertComputed(object, () => new Map()).getOrInsertComputed(this.#keyOf(variant), () => {
      const triangles = object.triangles!;
      const runs = runsOf(triangles, variant.settings).map((run) => ({
        ...run,
        filament: run.filament || variant.filament,
      }));
      const solidOf = ({ first, last }: Run): Solid => ({ triangles, first, last, matrix: identity() });
      const negatives = [...variant.negatives, ...runs.filter(({ role }) => role === "negative").map(solidOf)];
      const whole: Run[] = [];
      const nodes: AssetNode[] = [];
      for (const run of runs.filter(isPrinted)) {
        const canCut = negatives.length > 0 && !isDecorated(triangles, run);
        const rest = canCut ? this.#subtract?.(solidOf(run), negatives, this.#context) : undefined;
        if (rest) {
          const all = { ...run, first: 0, last: lastOf(rest) };
          nodes.push(...this.#build({ ...object, triangles: rest }, document, [all], variant.bands));
        } else {
          if (negatives.length > 0) this.root.omitted.add(UNCUT);
          whole.push(run);
        }
      }
      return whole.length > 0 ? [...nodes, ...this.#build(object, document, whole, variant.bands)] : nodes;
    });
  }

  #build(object: ModelObject, document: ModelDocument, runs: Run[], bands: Bands | undefined): AssetNode[] {
    const properties = this.#properties.getOrInsertComputed(document, () => new Properties(document));
    const { origin, pieces } = buildObject(object, runs, { properties, project: this.project, bands }, this.#context);
    checkLimit(this.#context.limits, "parts", this.meshes.length + pieces.length);
    return [...Map.groupBy(pieces, ({ run }) => run)].map(([run, own]) => ({
      name: runs[run].name,
      position: origin,
      parts: own.map(({ look, mesh }) => ({
        mesh: this.meshes.push(mesh) - 1,
        material: this.materials.indexOf(look, document, Math.min(...Box.around(mesh.positions).size)),
      })),
    }));
  }
}
