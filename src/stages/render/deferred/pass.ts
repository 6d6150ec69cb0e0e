// Antialiased drawing that textures and lights each pixel once. llvmpipe runs a fragment shader on whole blocks of
// pixels for every triangle that touches them, so small triangles pay for their materials several times over.
import { GL, gl } from "../../../../ffi/gl.ts";
import type { Rgba } from "../../../base/color.ts";
import type { Region } from "../../../data/output.ts";
import { GlBuffer } from "../../../gpu/buffer.ts";
import { within } from "../../../gpu/framebuffer.ts";
import type { Program } from "../../../gpu/program.ts";
import type { GlTexture, TextureFormat } from "../../../gpu/texture.ts";
import { Shader } from "../../../material/shader.ts";
import type { Drawable } from "../../../plugin/drawable.ts";
import type { Pass, PassContext, SceneSelection, UniformValue } from "../../../plugin/graph.ts";
import { buildDrawList } from "../drawing/batches.ts";
import type { RunningPass } from "../graph/context.ts";
import type { SceneView } from "../graph/view.ts";
import type { MaterialRecord } from "../objects/material.ts";
import { readInto } from "../objects/mesh.ts";
import type { ScenePart } from "../objects/scene.ts";
import type { TextureRecord } from "../objects/textures.ts";
import type { RenderState } from "../state.ts";
import { EXTRAS_WIDTH, layOut } from "./edges.ts";
import mend from "./mend.glsl" with { type: "text" };
import overlay from "./overlay.glsl" with { type: "text" };
import sort from "./sort.glsl" with { type: "text" };

const GATHER = new Shader({ name: "gather", surface: "void surface(inout Surface s) {}" });
const SORT = new Shader({ name: "sort samples", fragment: sort });
const MEND = new Shader({ name: "mend edges", compute: mend });
const OVERLAY = new Shader({ name: "overlay", fragment: overlay });
const SAMPLES = 4;
const FEWEST_EXTRA_ROWS = 256;
/** The count that comes before the edges is padded to this. */
const EDGE_BYTES = 8;

export interface DeferredDrawing {
  output: "color" | "light";
  format: TextureFormat;
  clear: Rgba;
  groups: Map<MaterialRecord, ScenePart[]>;
  /** Gives the target for the result. */
  finished(context: PassContext): GlTexture;
}

/** What is known of every sample. */
type Gathered = Record<"uRecords" | "uDepths", GlTexture>;

const lists = new WeakMap<RenderState, Record<"Edges" | "Mends", GlBuffer>>();

class DeferredFrame {
  readonly #state: RenderState;
  readonly #pass: RunningPass;
  readonly #drawing: DeferredDrawing;
  readonly #materials: MaterialRecord[];

  constructor(state: RenderState, pass: RunningPass, drawing: DeferredDrawing) {
    this.#state = state;
    this.#pass = pass;
    this.#drawing = drawing;
    this.#materials = [...drawing.groups.keys()].sort((a, b) => a.rank - b.rank);
  }

  async draw(forward: SceneSelection | undefined): Promise<GlTexture> {
    const { view, target, blit, drawScene, dispatch } = this.#pass;
    const { painter, context } = this.#state;
    const { format, clear, groups, finished } = this.#drawing;
    const { Edges, Mends } = lists.getOrInsertComputed(this.#state, () => ({
      Edges: new GlBuffer(context, "storage"),
      Mends: new GlBuffer(context, "stream"),
    }));
    const gathered = this.#gather();
    const marks = this.#sort(gathered, Edges);
    const sorted = context.insertFence();

    const uPicture = finished(this.#pass);
    painter.aim({ colors: [uPicture] }, clear);
    const regions = this.#materials.map((material) => view.regionOf(groups.get(material)!));
    // It is not read here, but llvmpipe compiles a shader again for each kind of texture and of depth test.
    const uSamples = target({ size: [EXTRAS_WIDTH, FEWEST_EXTRA_ROWS], format: "r32ui" });
    this.#shade({ ...gathered, uSamples }, uPicture, regions, marks);

    await context.waitForFence(sorted);
    const [count] = readInto(new Uint32Array(1), Edges.name);
    const { samples, mends, rows } = layOut(
      readInto(new Uint32Array(2 + 2 * count), Edges.name).subarray(2),
      groups.size,
    );
    const uExtras = this.#shadeExtras(gathered, samples, rows);

    const uForward = forward && target({ format, samples: SAMPLES }) as GlTexture;
    if (uForward) {
      painter.aim({ colors: [uForward] }, [0, 0, 0, 0]);
      drawScene({ ...forward, color: uForward, depth: gathered.uDepths, clear: false }, view.select(forward).screens);
    }
    if (count > 0) {
      Mends.write(mends);
      const keywords = [format.toUpperCase(), ...uForward ? ["MIXED"] : []];
      dispatch(MEND, [count], { uPicture, uExtras, Mends, ...uForward && { uForward } }, { keywords });
    }
    if (uForward) within(view.coveredRegion(), () => blit(OVERLAY, uPicture, { uForward }, { blend: "premultiplied" }));
    return uPicture;
  }

  #gather(): Gathered {
    const { view, target } = this.#pass;
    const state = this.#state;
    const [uRecords, uDepths] = (["rgba32ui", "depth"] as const).map((format) =>
      target({ format, samples: SAMPLES }) as GlTexture
    );
    const values = new Map(
      this.#materials.map((material, index) => [material, [index + 1, ...this.#shapeOfMaps(material)]]),
    );
    const uGathered = ({ material }: Drawable): number[] => values.get(material as MaterialRecord)!;
    const parts = [...this.#drawing.groups.values()].flat();
    state.painter.aim({ colors: [], depth: uDepths }, [0, 0, 0, 0]);
    state.painter.aim({ colors: [uRecords], depth: uDepths });
    const lookup = this.#pass.lookup(view.camera, view.size, undefined, { uGathered });
    const list = buildDrawList(parts, view.camera, (part) => gatherProgram(state, part));
    state.painter.paint({ camera: view.camera, lookup, list, screens: [] });
    return { uRecords, uDepths };
  }

  /** One level serves all of a material's maps, and is worked out for the shape of its first. */
  #shapeOfMaps({ textures }: MaterialRecord): number[] {
    const [, binding] = [...textures].sort(([a], [b]) => a < b ? -1 : 1)[0] ?? [];
    const size = (binding && this.#state.store.get<TextureRecord>(binding.textures[0]).texture?.descriptor.size) ??
      [1, 1];
    return size.map((side) => side / Math.max(...size));
  }

  /** Lists the edges, and gives a depth target that holds each pixel's material. */
  #sort(gathered: Gathered, Edges: GlBuffer): GlTexture {
    const { view, target } = this.#pass;
    const { painter } = this.#state;
    Edges.reserve(EDGE_BYTES * (1 + view.size[0] * view.size[1]));
    gl.glNamedBufferSubData(Edges.name, 0n, 4n, new Uint32Array(1));
    const marks = target({ format: "depth" }) as GlTexture;
    const lookup = this.#pass.lookup(view.camera, painter.aim({ colors: [], depth: marks }), undefined, {
      ...gathered,
      Edges,
    });
    const program = this.#state.variantsOf(SORT).program([], "none");
    const region = view.regionOf([...this.#drawing.groups.values()].flat());
    within(region, () => painter.cover(program, { name: SORT.name, shader: SORT.data }, lookup, "none", "replace"));
    gl.glMemoryBarrier(GL.BUFFER_UPDATE_BARRIER_BIT);
    return marks;
  }

  #shadeExtras(gathered: Gathered, samples: Uint32Array, rows: number[]): GlTexture {
    // A power of two, so that most frames borrow the same targets.
    const size = [EXTRAS_WIDTH, 2 ** Math.ceil(Math.log2(Math.max(rows.at(-1)!, FEWEST_EXTRA_ROWS)))] as const;
    const [uSamples, extras, depth] = (["r32ui", this.#drawing.format, "depth"] as const).map((format) =>
      this.#pass.target({ size, format }) as GlTexture
    );
    gl.glTextureSubImage2D(
      uSamples.name,
      0,
      0,
      0,
      EXTRAS_WIDTH,
      rows.at(-1)!,
      GL.RED_INTEGER,
      GL.UNSIGNED_INT,
      samples,
    );
    this.#state.painter.aim({ colors: [extras], depth }, this.#drawing.clear);
    const regions = rows.slice(1, -1).map((y, index) => ({
      x: 0,
      y,
      width: EXTRAS_WIDTH,
      height: rows[index + 2] - y,
    }));
    this.#shade({ ...gathered, uSamples, uInExtras: 1 }, extras, regions, depth);
    return extras;
  }

  /** Runs each material in its region, on the pixels that are marked as its own. */
  #shade(
    values: Record<string, UniformValue>,
    picture: GlTexture,
    regions: (Region | undefined)[],
    marks: GlTexture,
  ): void {
    const { view } = this.#pass;
    const { painter } = this.#state;
    const { output } = this.#drawing;
    const size = painter.aim({ colors: [picture], depth: marks });
    const shared = this.#pass.lookup(view.camera, size, picture, { ...values, uViewSize: view.size });
    this.#materials.forEach((material, index) => {
      const lookup: typeof shared = (name) => name === "uMaterialDepth" ? (index + 1) / 32 : shared(name);
      const program = view.program({ output, deferred: true }, material);
      within(regions[index], () => painter.cover(program, material, lookup, "none", "equal"));
    });
  }
}

function gatherProgram(state: RenderState, { mesh, material, geometryKeywords }: ScenePart): Program {
  const keywords = [
    "OUTPUT_GATHER",
    "MULTISAMPLED",
    ...material.needsTangents ? ["NEEDS_TANGENTS"] : [],
    ...material.keywordsOf(mesh),
    ...geometryKeywords,
  ];
  return state.variantsOf(GATHER).program(keywords, "none");
}

export function deferredPass(state: RenderState, view: SceneView, drawing: DeferredDrawing): Pass {
  const { output, groups } = drawing;
  const deferred = new Set<Drawable>([...groups.values()].flat());
  const mixed = view.screens.length > 0 || deferred.size < view.drawables.length;
  const forward: SceneSelection | undefined = mixed
    ? { output, filter: (drawable) => !deferred.has(drawable) }
    : undefined;
  return {
    name: "scene",
    reads() {
      for (const part of deferred) gatherProgram(state, part as ScenePart);
      const own = [...groups.keys()].flatMap((material) => view.program({ output, deferred: true }, material).reads);
      return [...new Set([...own, ...forward ? view.inputs(forward) : []])];
    },
    writes: [output],
    async run(context) {
      context.write(output, await new DeferredFrame(state, context as RunningPass, drawing).draw(forward));
    },
  };
}
