// Reads the statements of an OBJ file into flat lists.
import { checkLimit, type LoadContext } from "../../../plugin.ts";
import { NO_INDEX, NumberList, Scanner } from "../mesh_tools/mod.ts";

const SLASH = "/".charCodeAt(0);
const LONGEST_NAME = 4096;

/** Without a comment. A name may hold a `#` too, as "Box #2" does, but not as a word of its own. */
export const labelOf = (text: string): string => text.split(/(?:^|\s)#(?:\s|$)/, 1)[0].trim();

/** What is drawn together: the statements under one object, group and material. */
export interface Part {
  object: string;
  group: string;
  material: string;
}

/** A list that faces point into. They may point ahead, so the furthest index is checked at the end. */
class Pool<Items extends Float64Array | Float32Array> {
  #furthest = 0;
  #furthestLine = 0;

  constructor(
    readonly values: NumberList<Items>,
    readonly size: number,
    readonly kind: string,
    readonly text: Scanner,
  ) {}

  get count(): number {
    return this.values.length / this.size;
  }

  /** From an index that counts from 1, or back from the latest entry. */
  resolve(index: number): number {
    if (index === 0 || index < -this.count) this.#fail(index, this.text.line);
    if (index > this.#furthest) {
      this.#furthest = index;
      this.#furthestLine = this.text.line;
    }
    return index < 0 ? this.count + index : index - 1;
  }

  check(): void {
    if (this.#furthest > this.count) this.#fail(this.#furthest, this.#furthestLine);
  }

  #fail(index: number, line: number): never {
    return this.text.fail(`there is no ${this.kind} ${index}: the file has ${this.count}, counted from 1`, line);
  }
}

type Indices = NumberList<Uint32Array>;

export class Geometry {
  readonly positions: Pool<Float64Array>;
  readonly uvs: Pool<Float32Array>;
  readonly normals: Pool<Float32Array>;
  /** sRGB per vertex, or NaN for one that has none. It ends at the last vertex that has one. */
  readonly colors: NumberList<Float32Array>;
  /** The first three have an entry per corner, `uvs` and `normals` up to the last that has one; the rest, per face. */
  readonly faces: Record<"vertices" | "uvs" | "normals" | "sizes" | "smoothing" | "parts", Indices>;
  readonly lines: Record<"vertices" | "parts", Indices>;
  readonly points: Record<"vertices" | "parts", Indices>;
  readonly parts: Part[] = [];
  /** What follows each `mtllib`. */
  readonly libraries = new Set<string>();
  hasFreeForms = false;
  readonly #text: Scanner;
  readonly #context: LoadContext;
  readonly #partIndices = new Map<string, number>();
  #current: Part = { object: "", group: "", material: "" };
  #currentIndex: number | undefined;
  #smoothing = NO_INDEX;

  constructor(bytes: Uint8Array, context: LoadContext) {
    const text = this.#text = new Scanner(bytes);
    const list = (): Indices => new NumberList(Uint32Array, context);
    this.#context = context;
    this.positions = new Pool(new NumberList(Float64Array, context), 3, "vertex", text);
    this.uvs = new Pool(new NumberList(Float32Array, context), 2, "texture coordinate", text);
    this.normals = new Pool(new NumberList(Float32Array, context), 3, "normal", text);
    this.colors = new NumberList(Float32Array, context);
    this.faces = { vertices: list(), uvs: list(), normals: list(), sizes: list(), smoothing: list(), parts: list() };
    this.lines = { vertices: list(), parts: list() };
    this.points = { vertices: list(), parts: list() };

    for (; text.findWord(); text.skipLine()) this.#readStatement(text.statement());
    this.positions.check();
    // Some exporters write indices for normals or texture coordinates that they leave out altogether.
    for (const pool of [this.uvs, this.normals]) if (pool.count > 0) pool.check();
  }

  #readStatement(keyword: string): void {
    const text = this.#text;
    switch (keyword) {
      case "v":
        return this.#readVertex();
      case "vt":
        for (let axis = 0; axis < 2; axis++) {
          const value = axis === 0 || text.hasWord() ? Math.fround(text.number()) : 0;
          this.uvs.values.push(Number.isFinite(value) ? value : 0);
        }
        return;
      case "vn":
        for (let axis = 0; axis < 3; axis++) this.normals.values.push(text.number());
        return;
      case "f":
      case "fo":
        return this.#readFace();
      case "l":
        return this.#readLine();
      case "p":
        while (text.hasWord()) {
          this.points.vertices.push(this.#readCorner(false));
          this.points.parts.push(this.#part());
        }
        return;
      case "s": {
        const group = text.keyword();
        this.#smoothing = group === "off" ? 0 : /^\d+$/.test(group) ? Number(group) % NO_INDEX : 1;
        return;
      }
      case "o":
        return this.#switchTo({ object: labelOf(text.rest()), group: "" });
      case "g":
        return this.#switchTo({ group: labelOf(text.rest()) });
      case "usemtl":
        return this.#switchTo({ material: text.rest() });
      case "mtllib":
        this.libraries.add(text.rest());
        return;
      case "curv":
      case "surf":
        this.hasFreeForms = true;
    }
  }

  /** One more number after the position is a weight, and three are a colour. */
  #readVertex(): void {
    const text = this.#text;
    for (let axis = 0; axis < 3; axis++) this.positions.values.push(text.coordinate());
    if (!text.hasWord()) return;
    const red = text.number();
    if (!text.hasWord()) return;
    this.colors.pad(this.positions.values.length - 3, NaN);
    this.colors.push(red);
    this.colors.push(text.number());
    this.colors.push(text.number());
  }

  #readFace(): void {
    const { vertices, sizes, smoothing, parts } = this.faces;
    const start = vertices.length;
    while (this.#text.hasWord()) vertices.push(this.#readCorner(true));
    // Exporters leave collapsed faces behind, which draw nothing. But as the very last bytes, one was cut short.
    if (vertices.length - start < 3 && this.#text.ended) this.#text.fail("the file ends within a face");
    sizes.push(vertices.length - start);
    smoothing.push(this.#smoothing);
    parts.push(this.#part());
  }

  #readLine(): void {
    const { vertices, parts } = this.lines;
    for (let previous = NO_INDEX; this.#text.hasWord();) {
      const vertex = this.#readCorner(false);
      if (previous !== NO_INDEX) {
        vertices.push(previous);
        vertices.push(vertex);
        parts.push(this.#part());
      }
      previous = vertex;
    }
  }

  /** Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`, and gives the vertex. */
  #readCorner(ofFace: boolean): number {
    const text = this.#text;
    const start = text.offset;
    const vertex = text.integer();
    const uv = text.take(SLASH) ? text.integer() : undefined;
    const normal = text.take(SLASH) ? text.integer() : undefined;
    if (vertex === undefined || !text.atWordEnd()) return text.failWord(start, "is not a vertex index");
    if (ofFace && uv) this.#note(this.faces.uvs, this.uvs.resolve(uv));
    if (ofFace && normal) this.#note(this.faces.normals, this.normals.resolve(normal));
    return this.positions.resolve(vertex);
  }

  #note(list: Indices, index: number): void {
    list.pad(this.faces.vertices.length, NO_INDEX);
    list.push(index);
  }

  #switchTo(change: Partial<Part>): void {
    const [name] = Object.values(change);
    if (name.length > LONGEST_NAME) this.#text.fail(`a name has more than ${LONGEST_NAME} characters`);
    this.#current = { ...this.#current, ...change };
    this.#currentIndex = undefined;
  }

  #part(): number {
    if (this.#currentIndex !== undefined) return this.#currentIndex;
    const key = Object.values(this.#current).join("\n");
    if (!this.#partIndices.has(key)) this.#partIndices.set(key, this.parts.push(this.#current) - 1);
    checkLimit(this.#context.limits, "parts", this.parts.length);
    return this.#currentIndex = this.#partIndices.get(key)!;
  }
}
