// How a job's option is declared. Flags, help, schemas, the handling of paths, resuming and the farm derive from it.
import type { InMemory } from "../data/bytes.ts";
import type { FrameLayout } from "../data/frames.ts";
import type { Assignments } from "./assignments.ts";

/** What values an option takes. It also decides how its flag is written. */
export type OptionType =
  /** The flag alone means true. */
  | { type: "boolean" }
  | { type: "number" | "integer"; min?: number; max?: number; above?: number; below?: number }
  | { type: "text" }
  | { type: "choice"; choices: readonly string[] }
  /**
   * In a job file it is relative to that file, on a farm it stays within the shared folder, and resuming watches it.
   * A `sequence` may have `{frame}` in it, and a `module` may be a URL or a package. A `template` is an output's.
   * If it may be a folder, `holds` has the endings of the files that count, which `filesBelow` lists.
   */
  | {
    type: "path";
    extensions?: readonly string[];
    sequence?: boolean;
    module?: boolean;
    template?: boolean;
    holds?: readonly string[];
    /** Lets a program give bytes, pixels or a scene in its place. Open it with the `JobContext` alone. */
    inline?: boolean;
  }
  /** Any JSON, which the plugin checks itself. */
  | { type: "data" }
  /** In a flag, a comma lies between the items unless `separator` says otherwise. With `square`, one stands for all. */
  | { type: "tuple"; of: OptionType; length: 2 | 3; separator?: string; square?: boolean }
  /** Its flag may be repeated, and with `commas` may hold several items. */
  | { type: "list"; of: OptionType; least?: number; most?: number; commas?: boolean }
  /** Its flag is KEY=VALUE and may be repeated. `bare` is the value of a key that is given alone. */
  | { type: "record"; keys: readonly string[]; of: OptionType; bare?: number }
  /** Like a record with any keys. A value that ends in one of the extensions in `files` is a path, which may be `inline`. */
  | { type: "assignments"; files: readonly string[] }
  | { type: "object"; fields: Readonly<Record<string, OptionType>>; optional?: readonly string[]; open?: boolean }
  /** The first that fits. */
  | { type: "either"; of: readonly OptionType[] };

/** An option of a job: a field of `render()`, a key of job files and, with hyphens, a flag. */
export type Option = OptionType & {
  /** A few words for `--help` and the schema. */
  help: string;
  /** What the service's page calls it; its name in words by default. */
  label?: string;
  /** What `--help` calls its value. */
  value?: string;
  /** Its heading in `--help`; the plugin's name by default. */
  group?: string;
  /** The value that it has when it is not given. */
  default?: unknown;
  /** A letter for its short flag. */
  short?: string;
  /** Gives a boolean a flag that starts with `--no-`, and is that flag's help. */
  negation?: string;
  /** The options that it is refused beside. */
  excludes?: readonly string[];
  /** It has no effect, which is warned of, unless one of these options is on, or has or lists that value. */
  needs?: Readonly<Record<string, true | string | readonly string[]>>;
  /** A placeholder that it adds to the output. A rig's layout fills it, unless the option has `every`. */
  fills?: string;
  /**
   * Makes a list of its values a set of shots, one for each, whose value fills its placeholder. These are the values
   * where the output has the placeholder and the job gives none.
   */
  every?: readonly string[];
  /**
   * Lets a scene give it too, where the job does not. A picture's path then comes as a `Texture`. It must be used in
   * `dress` and not in `prepare`; or if it is `"keyed"`, and so may vary with time, in `update`.
   */
  inScene?: "fixed" | "keyed";
  /** What depends on it: the `"picture"` (the default), only which `"files"` are written, or `"nothing"`. */
  changes?: "picture" | "files" | "nothing";
  /**
   * Whom it belongs to: the `"job"` (the default), which may come from a stranger; whoever runs the `"renderer"`; or
   * one `"run"` of the command.
   */
  scope?: "job" | "renderer" | "run";
};

/** Options by their names, in camel case. */
export type Options = Readonly<Record<string, Option>>;

/** @internal */
export type ValueOf<Type> = OptionType extends Type ? unknown
  : Option extends Type ? unknown
  : Type extends { type: "boolean" } ? boolean
  : Type extends { type: "number" | "integer" } ? number
  : Type extends { type: "path"; inline: true } ? string | InMemory
  : Type extends { type: "text" | "path" } ? string
  : Type extends { type: "choice"; choices: readonly (infer Choice)[] } ? Choice
  : Type extends { type: "tuple"; of: infer Item; square: true } ? readonly [ValueOf<Item>, ValueOf<Item>] | number
  : Type extends { type: "tuple"; of: infer Item; length: 2 } ? readonly [ValueOf<Item>, ValueOf<Item>]
  : Type extends { type: "tuple"; of: infer Item } ? readonly [ValueOf<Item>, ValueOf<Item>, ValueOf<Item>]
  : Type extends { type: "list"; of: infer Item } ? readonly ValueOf<Item>[]
  : Type extends { type: "record"; keys: readonly (infer Key extends string)[]; of: infer Item }
    ? Partial<Record<Key, ValueOf<Item>>>
  : Type extends { type: "assignments" } ? Assignments
  : Type extends { type: "object"; fields: infer Fields } ? { readonly [Key in keyof Fields]: ValueOf<Fields[Key]> }
  : Type extends { type: "either"; of: readonly (infer Choice)[] } ? ValueOf<Choice>
  : unknown;

/** The fields that users may give for some options. */
export type OptionValues<Table> = { -readonly [Name in keyof Table]?: ValueOf<Table[Name]> };

/**
 * The same, once defaults are filled in.
 * @internal
 */
export type FilledValues<Table> =
  & OptionValues<Table>
  & { [Name in keyof Table as Table[Name] extends { default: unknown } ? Name : never]: ValueOf<Table[Name]> };

/** A checked job as a plugin sees it: its own options with their types, and every other one by its name. */
export type JobValues<Table = Record<never, never>> = Readonly<
  & FilledValues<Table>
  & { pass: readonly string[]; fps: number; seed: number; frameLayout: FrameLayout }
  & Record<string, unknown>
>;
