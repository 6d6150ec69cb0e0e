// A table of joint values over time, as keys.
import { about, invalid, quote, readTable, type TableRow } from "../../../../plugin.ts";
import type { Keys } from "../keys/keys.ts";
import { checkSome, type Joint } from "./joints.ts";

export interface Trajectory {
  name: string;
  header: string[];
  rows: TableRow[];
}

interface Column {
  index: number;
  label: string;
  unit?: string;
}

type Key = [time: number, value: number];

const TIME =
  /^[%#\s_]*(?:t|(?:field\.)?(?:header\.)?(?:time(?:[ _]?stamp|_from_start)?|stamp)|sec(?:ond)?s?)(?:_(s|sec|ms|us|ns))?$/i;
const SECONDS: Record<string, number> = { s: 1, sec: 1, second: 1, seconds: 1, ms: 1e-3, us: 1e-6, μs: 1e-6, ns: 1e-9 };
/** What loggers put after a joint's name. */
const POSITION = /[._/ ]pos(?:ition)?$/i;
/** Times since 1970 are about this many seconds, which tells their unit. */
const EPOCH = 1.7e9;
const MOST_NAMED = 4;

export async function readTrajectory(name: string, bytes: Uint8Array): Promise<Trajectory> {
  try {
    return { name, ...await readTable(bytes) };
  } catch (error) {
    throw about(quote(name), error, "INVALID_INPUT");
  }
}

function columnOf(heading: string, index: number): Column {
  const plain = heading.normalize("NFKC");
  const [, label, unit] = plain.match(/^(.*?)\s*[([]\s*(\S+?)\s*[)\]]$/) ?? [plain, plain];
  return { index, label: label.replace(/^#\s*/, ""), unit };
}

/** Those of its very name, or else of its name without a topic before it, "position" after it, or case. */
function jointsOf({ label }: Column, joints: Joint[]): Joint[] {
  const bare = label.replace(POSITION, "");
  for (const wanted of [label, bare, bare.replace(/^.*\//, "")]) {
    const named = joints.filter(({ name }) => name.normalize("NFKC") === wanted);
    if (named.length > 0) return named;
  }
  return joints.filter(({ name }) => name.toLowerCase() === bare.toLowerCase());
}

/** A comma within a cell is a decimal one. */
function numberIn({ number, cells }: TableRow, { index, label }: Column): number | undefined {
  const text = cells[index]?.replace(",", ".").replace("\u2212", "-");
  if (!text) return undefined;
  const isNumber = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text));
  return isNumber
    ? Number(text)
    : invalid(`row ${number} has ${quote(cells[index])} for ${quote(label)}, which is no number`);
}

/** From 0 at the first row. */
function timesIn(rows: TableRow[], column: Column): number[] {
  const times = rows.map((row) => numberIn(row, column) ?? invalid(`row ${row.number} has no time`));
  const unit = (column.unit ?? column.label.match(TIME)![1])?.toLowerCase();
  const guessed = [1e-9, 1e-6, 1e-3].find((factor) => times[0] * factor > EPOCH / 10) ?? 1;
  if (unit && !Object.hasOwn(SECONDS, unit)) invalid(`its time is in ${quote(unit)}, and not in s, ms, us or ns`);
  const early = times.findIndex((time, row) => time < times[row - 1]);
  if (early >= 0) invalid(`row ${rows[early].number} comes before the row above it in time`);
  return times.map((time) => (time - times[0]) * (unit ? SECONDS[unit] : guessed));
}

function keysIn(
  { header, rows }: Trajectory,
  joints: Joint[],
  warn: (message: string) => void,
  fps?: number,
): Map<Joint, Keys<number>> {
  if (rows.length === 0) invalid("it has no rows below its header");
  const columns = header.map(columnOf).filter(({ label }) => label);
  const used = columns.filter((column) => jointsOf(column, joints).length > 0);
  const other = columns.filter((column) => !used.includes(column));
  const some = (names: string[]): string =>
    names.slice(0, MOST_NAMED).map(quote).join(", ") + (names.length > MOST_NAMED ? " and more" : "");
  if (used.length === 0) {
    invalid(`its header names none of the joints, which are ${some(joints.map(({ name }) => name))}`);
  }
  const clock = other.find(({ label }) => TIME.test(label));
  if (!clock && !fps) invalid('it needs a column "time"');
  const idle = other.filter((column) => column !== clock).map(({ label }) => label);
  if (idle.length > 0) {
    warn(`no joint is called ${some(idle)}, so the trajectory's columns of those names are passed over`);
  }

  const times = clock ? timesIn(rows, clock) : rows.map((_, row) => row / fps!);
  const all = new Map<Joint, Keys<number>>();
  for (const column of used) {
    const values = rows.map((row) => numberIn(row, column));
    for (const joint of jointsOf(column, joints)) {
      if (all.has(joint)) invalid(`two of its columns are for ${quote(joint.name)}`);
      const keys = values.flatMap((value, row): Key[] =>
        value === undefined ? [] : [[times[row], joint.convert(value, column.unit)]]
      );
      if (keys.length === 0) invalid(`its column ${quote(column.label)} is empty`);
      all.set(joint, { keys: joint.limits || joint.slides ? keys : unwrapped(keys) });
    }
  }
  return all;
}

/** An encoder wraps round, and between two rows a joint without limits turns the short way. */
function unwrapped(keys: Key[]): Key[] {
  const isWrapped = keys.every(([, value]) => Math.abs(value) <= 2 * Math.PI);
  return keys.flatMap(([time, value], row): Key[] => {
    const step = value - (keys[row - 1]?.[1] ?? value);
    const jumps = isWrapped && Math.abs(step) > 1.5 * Math.PI && Math.abs(step) < 2 * Math.PI - 1e-3;
    return jumps ? [[time, value - Math.sign(step) * 2 * Math.PI], [time, value]] : [[time, value]];
  });
}

/** With `fps`, a table that has no times has a row for each frame. */
export function keysOf(
  trajectory: Trajectory,
  joints: Joint[],
  warn: (message: string) => void,
  fps?: number,
): Map<Joint, Keys<number>> {
  checkSome(joints);
  try {
    return keysIn(trajectory, joints, warn, fps);
  } catch (error) {
    throw about(quote(trajectory.name), error, "INVALID_INPUT");
  }
}
