import { applyEdits, isNumbers, type ListEdit, type Numbers, type Value } from "../layer/specs.ts";
import { Attribute } from "./attribute.ts";
import { retimed } from "./layers.ts";
import { absolutePath, mapToStage, namesIn } from "./paths.ts";
import type { Site, Source } from "./sources.ts";

/** What one layer says of a prim, and how it came to have a say. */
export interface Opinion {
  site: Site;
  source: Pick<Source, "path" | "mapping" | "timing">;
}

/** What all the prims of a model share. */
export interface Stage {
  root: Prim;
  /** When the still picture is taken, in seconds. Where the file does not say, it is before every sample. */
  start: number;
}

/** A prim as all its layers together describe it. Values are those at the stage's start. */
export class Prim {
  /** Instances of one prototype share these. */
  children = new Map<string, Prim>();
  readonly type: string;
  /** Whether it is drawn where it stands, unlike a class or a mere override. */
  readonly isDefined: boolean;
  /** Lists that have been worked out, since each of its descendants and instances asks for them again. */
  #lists: Map<string, string[]> | undefined;

  constructor(readonly stage: Stage, readonly path: string, readonly opinions: Opinion[]) {
    this.type = opinions.find(({ site }) => site.spec.type)?.site.spec.type ?? "";
    this.isDefined = isDefined(opinions);
  }

  get name(): string {
    return this.path.slice(this.path.lastIndexOf("/") + 1);
  }

  /** Another prim of the stage. */
  find(path: string): Prim | undefined {
    return namesIn(path).reduce((prim: Prim | undefined, name) => prim?.children.get(name), this.stage.root);
  }

  flag(name: string): boolean | undefined {
    const value = this.opinions.find(({ site }) => site.spec.metadata.has(name))?.site.spec.metadata.get(name);
    return isNumbers(value) ? value[0] !== 0 : undefined;
  }

  propertyNames(prefix: string): readonly string[] {
    return (this.#lists ??= new Map()).getOrInsertComputed(`${prefix}*`, () => {
      const names = this.opinions.flatMap(({ site }) => [...site.spec.properties.keys()]);
      return [...new Set(names.filter((name) => name.startsWith(prefix)))].sort();
    });
  }

  /** Undefined if no layer gives it a value. */
  attribute(name: string): Attribute | undefined {
    for (const { site, source } of this.opinions) {
      const spec = site.spec.properties.get(name);
      if (spec?.value || spec?.samples) {
        return new Attribute(spec, spec.type ?? "", site.layer, retimed(source.timing, site.timing));
      }
    }
  }

  /** A property's metadata. */
  about(name: string, key: string): Value | undefined {
    for (const { site } of this.opinions) {
      const value = site.spec.properties.get(name)?.metadata?.get(key);
      if (value !== undefined) return value;
    }
  }

  numbers(name: string): Numbers | undefined {
    return this.attribute(name)?.numbersAt(this.stage.start);
  }

  number(name: string): number | undefined {
    return this.numbers(name)?.[0];
  }

  text(name: string): string | undefined {
    const value = this.attribute(name)?.at(this.stage.start);
    return typeof value === "string" ? value : undefined;
  }

  texts(name: string): string[] | undefined {
    const value = this.attribute(name)?.at(this.stage.start);
    return Array.isArray(value) ? value : undefined;
  }

  /** The paths on the stage that a relationship or a connection leads to. Undefined if no layer says. */
  targets(name: string): readonly string[] | undefined {
    if (!this.opinions.some(({ site }) => site.spec.properties.get(name)?.targets)) return undefined;
    return (this.#lists ??= new Map()).getOrInsertComputed(name, () => this.#composeTargets(name));
  }

  #composeTargets(name: string): string[] {
    const edits = this.opinions.flatMap(({ site, source }): ListEdit<string> | [] => {
      const edit = site.spec.properties.get(name)?.targets;
      const mapped = (paths: string[]): string[] =>
        paths.flatMap((path) => mapToStage(absolutePath(path, source.path), source.mapping) ?? []);
      return edit ? Object.fromEntries(Object.entries(edit).map(([kind, paths]) => [kind, mapped(paths)])) : [];
    });
    return applyEdits(edits);
  }

  /** The prim that a relationship leads to first. */
  target(name: string): Prim | undefined {
    const [path] = this.targets(name) ?? [];
    return path === undefined ? undefined : this.find(path);
  }
}

/** A class that a prim takes in does not make that prim a class. */
function isDefined(opinions: Opinion[]): boolean {
  const deciding = opinions.find(({ site, source }) =>
    site.spec.specifier === "def" || site.spec.specifier === "class" && source.mapping?.from !== source.path
  );
  return deciding?.site.spec.specifier === "def";
}
