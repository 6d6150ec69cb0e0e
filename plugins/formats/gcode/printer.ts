// Runs G-code as a printer does, and keeps the paths along which it extrudes.
import { checkLimit, invalid, type LoadContext, type Rgba } from "../../../plugin.ts";
import { NumberList } from "../mesh_tools/mod.ts";
import { centreByRadius, type Point, pointsWithinArc } from "./arcs.ts";
import { Comments, type Role } from "./comments.ts";
import { letter, Lines } from "./lines.ts";

/** Extruding moves that follow one another, of one role and filament. Lengths are in millimetres. */
export interface Path {
  /** Its points are those from `first` up to `end`. */
  first: number;
  end: number;
  role: Role;
  tool: number;
  /** Where the tool's filament was changed by hand. */
  color?: Rgba;
  /** Where the slicer states it. */
  height?: number;
  length: number;
  /** How far the extruder ran. */
  extruded: number;
  /** Whether it comes before the first layer that the slicer marks, if that marks any. */
  isBeforeLayers: boolean;
}

const [G, M, T, X, Y, Z, E, I, J, R, D] = [..."GMTXYZEIJRD"].map(letter);
const AXES = [["x", X], ["y", Y], ["z", Z]] as const;
const MILLIMETRES_PER_INCH = 25.4;
/** Higher numbers are Bambu Lab's commands, and no tools. */
const LAST_TOOL = 254;
/** In millimetres. */
const FARTHEST = 1e6;
/** About what a path takes as objects, until its mesh is made. */
const PATH_BYTES = 256;

export class Printer {
  /** x, y and z of the nozzle. */
  readonly points: NumberList<Float32Array>;
  readonly paths: Path[] = [];
  readonly comments = new Comments();
  /** Whether E is a volume, and not a length of filament. */
  isVolumetric = false;
  /** The lines of moves within the layers that could not be read in full. */
  readonly garbled = { count: 0, firstLine: 0 };
  readonly #lines: Lines;
  readonly #context: LoadContext;
  #position: Point = { x: 0, y: 0, z: 0 };
  /** Where G92 has put the origin. */
  readonly #origin: Point = { x: 0, y: 0, z: 0 };
  #extruder = 0;
  #unit = 1;
  #tool = 0;
  #isRelative = false;
  #extrudesRelatively: boolean;
  #statesExtrusionMode = false;
  /** Moves with a positive E that was read as absolute, and those of them that then extrude nothing. */
  readonly #absoluteMoves = { all: 0, idle: 0 };
  /** The path that the next extruding move may continue. */
  #open: Path | undefined;

  /** Runs the whole file. `extrudesRelatively` holds until the file says otherwise. */
  constructor(bytes: Uint8Array, extrudesRelatively: boolean, context: LoadContext) {
    this.points = new NumberList(Float32Array, context);
    this.#context = context;
    this.#extrudesRelatively = extrudesRelatively;
    const lines = this.#lines = new Lines(bytes);
    while (lines.next()) {
      if (lines.comment) this.comments.read(lines.comment);
      if (lines.command === G) this.#runG(lines.code);
      else if (lines.command === M) this.#runM(lines.code);
      else if (lines.command === T && lines.code >= 0 && lines.code <= LAST_TOOL) this.#tool = Math.floor(lines.code);
    }
  }

  /** A macro in the printer may set the mode. Absolute values nearly always rise, and relative ones do half the time. */
  get missedRelativeMode(): boolean {
    const { all, idle } = this.#absoluteMoves;
    return !this.#statesExtrusionMode && idle > all / 3;
  }

  #runG(code: number): void {
    if (code === 0 || code === 1 || code === 2 || code === 3) this.#move(code);
    else if (code === 20 || code === 21) this.#unit = code === 20 ? MILLIMETRES_PER_INCH : 1;
    else if (code === 28) this.#home();
    else if (code === 90 || code === 91) this.#isRelative = code === 91;
    else if (code === 92) this.#setPosition();
  }

  #runM(code: number): void {
    if (code === 82 || code === 83) {
      this.#extrudesRelatively = code === 83;
      this.#statesExtrusionMode = true;
    } else if (code === 200) {
      this.isVolumetric ||= this.#lines.value(D) > 0;
    }
  }

  /** A word's number in millimetres, or NaN. */
  #length(word: number): number {
    const value = this.#unit * this.#lines.value(word);
    if (word !== E && Math.abs(value) > FARTHEST) invalid(`line ${this.#lines.number}: it moves by over a kilometre`);
    return Number.isFinite(value) ? value : NaN;
  }

  #home(): void {
    const named = AXES.filter(([, word]) => this.#lines.has(word));
    for (const [axis] of named.length > 0 ? named : AXES) this.#position[axis] = this.#origin[axis] = 0;
    this.#open = undefined;
  }

  #setPosition(): void {
    for (const [axis, word] of AXES) {
      const value = this.#length(word);
      if (!Number.isNaN(value)) this.#origin[axis] = this.#position[axis] - value;
    }
    const extruder = this.#length(E);
    if (!Number.isNaN(extruder)) this.#extruder = extruder;
  }

  #target(word: number, current: number, origin: number): number {
    const value = this.#length(word);
    if (Number.isNaN(value)) return current;
    return value + (this.#isRelative ? current : origin);
  }

  /** Runs the extruder, and gives how far. */
  #extrude(isMoving: boolean): number {
    const value = this.#length(E);
    if (Number.isNaN(value)) return 0;
    const isRelative = this.#isRelative || this.#extrudesRelatively;
    const amount = isRelative ? value : value - this.#extruder;
    this.#extruder = isRelative ? this.#extruder + value : value;
    if (!isRelative && isMoving && value > 0) {
      this.#absoluteMoves.all++;
      if (amount <= 0) this.#absoluteMoves.idle++;
    }
    return amount;
  }

  #move(code: number): void {
    const from = this.#position;
    const origin = this.#origin;
    const to = this.#position = {
      x: this.#target(X, from.x, origin.x),
      y: this.#target(Y, from.y, origin.y),
      z: this.#target(Z, from.z, origin.z),
    };
    if (this.#lines.isGarbled && this.#open) {
      this.garbled.count++;
      this.garbled.firstLine ||= this.#lines.number;
    }
    const isArc = code >= 2;
    const isMoving = isArc || to.x !== from.x || to.y !== from.y;
    const amount = this.#extrude(isMoving);
    if (!isMoving || amount <= 0) {
      if (isMoving || to.z !== from.z) this.#open = undefined;
      return;
    }
    const path = this.#pathFrom(from);
    path.extruded += amount;
    let last = from;
    if (isArc) {
      for (const point of this.#arc(from, to, code === 2)) last = this.#extend(path, last, point);
    }
    this.#extend(path, last, to);
  }

  #arc(from: Point, to: Point, isClockwise: boolean): Point[] {
    const radius = this.#length(R);
    const centre: [number, number] = radius
      ? centreByRadius(from, to, radius, isClockwise)
      : [this.#length(I) || 0, this.#length(J) || 0];
    return pointsWithinArc(from, to, centre, isClockwise);
  }

  /** The open path if nothing about it has changed, or else a new one. */
  #pathFrom(start: Point): Path {
    const { height, hasBegun, isFlushing, changedColors } = this.comments;
    const role = isFlushing ? "waste" : this.comments.role;
    const tool = this.#tool;
    const color = changedColors.get(tool);
    const open = this.#open;
    const isAlike = open?.role === role && open.tool === tool && open.color === color && open.height === height;
    if (isAlike && open.isBeforeLayers !== hasBegun) return open;

    checkLimit(this.#context.limits, "structureBytes", PATH_BYTES * this.paths.length);
    const first = this.points.length / 3;
    const path = { first, end: first, role, tool, color, height, length: 0, extruded: 0, isBeforeLayers: !hasBegun };
    this.paths.push(path);
    this.#extend(path, start, start);
    return this.#open = path;
  }

  #extend(path: Path, from: Point, to: Point): Point {
    this.points.push(to.x);
    this.points.push(to.y);
    this.points.push(to.z);
    path.end++;
    path.length += Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2);
    return to;
  }
}
