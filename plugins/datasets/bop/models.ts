// Which of BOP's models each object is. A model is rigid and has one size, so each size of a shape is another model.
import { BacklotError, invert, type Matrix, multiply, quote } from "../../../plugin.ts";
import { areNear } from "../objects/tools.ts";
import { isSameShape, type PackedShape } from "./shapes.ts";

export interface Head {
  /** Millimetres in a unit of the scene. */
  unit: number;
  classes: number;
  shapes: PackedShape[];
}

/** How an object is in one frame. */
export interface Appearance {
  object: number;
  name: string;
  mark: number[];
  scaling: Matrix;
}

export interface Model {
  id: number;
  shape: PackedShape;
  scaling: Matrix;
}

const SAME_SCALE = 1e-5;

function isSameScale(a: Matrix, b: Matrix): boolean {
  return areNear(a, b, SAME_SCALE * Math.max(...a.slice(0, 12).map(Math.abs)));
}

/** From a shape's own positions to its model's, in millimetres. */
export const toModel = ({ shape, scaling }: Model, unit: number): Matrix =>
  multiply(invert(shape.turn), scaling).map((value, index) => index < 12 ? unit * value : value);

export class Models {
  readonly #shapes: Map<number, PackedShape>;
  readonly #sizes = new Map<PackedShape, Model[]>();
  readonly #ofObject = new Map<number, Model>();
  #nextId: number;

  constructor({ classes, shapes }: Head) {
    this.#shapes = new Map(shapes.flatMap((shape) => shape.objects.map((object) => [object, shape])));
    this.#nextId = 1 + shapes.reduce((most, { id }) => Math.max(most, id), classes);
  }

  /** Refuses an object that is not as it was in other frames. */
  meet({ object, name, mark, scaling }: Appearance): Model {
    const shape = this.#shapes.get(object);
    const refuse = (what: string, hint: string): never => {
      throw new BacklotError(
        "INVALID_INPUT",
        `BOP's objects are rigid, and ${quote(name)} changes its ${what}. ${hint}`,
      );
    };
    if (!shape || !isSameShape(shape.mark, mark)) {
      return refuse("shape", "Show one moment with `views` and `time`, or mark each moving part with `class`.");
    }
    const model = this.#ofObject.getOrInsertComputed(object, () => this.#modelFor(shape, scaling));
    if (!isSameScale(model.scaling, scaling)) refuse("size", "Give it one scale in all frames.");
    return model;
  }

  /** The model of an object that was met. */
  of(object: number): Model {
    return this.#ofObject.get(object)!;
  }

  #modelFor(shape: PackedShape, scaling: Matrix): Model {
    const sizes = this.#sizes.getOrInsert(shape, []);
    const known = sizes.find((size) => isSameScale(size.scaling, scaling));
    if (known) return known;
    sizes.push({ id: sizes.length > 0 ? this.#nextId++ : shape.id, shape, scaling });
    return sizes.at(-1)!;
  }
}
