// Issues the GL calls that draw.
import { GL, gl } from "../../../../ffi/gl.ts";
import type { Rgba } from "../../../base/color.ts";
import type { Size } from "../../../base/math.ts";
import type { Region } from "../../../data/output.ts";
import { GlBuffer } from "../../../gpu/buffer.ts";
import type { Context } from "../../../gpu/context.ts";
import { type Attachments, Framebuffer } from "../../../gpu/framebuffer.ts";
import type { Blend, Cull, DepthTest, Pipeline } from "../../../gpu/pipeline.ts";
import type { Program } from "../../../gpu/program.ts";
import type { OwnDrawing } from "../../../plugin/graph.ts";
import type { MaterialRecord } from "../objects/material.ts";
import { INSTANCE_FLOATS, INSTANCE_LAYOUT, MODES } from "../objects/mesh.ts";
import type { ScenePart } from "../objects/scene.ts";
import { type Batch, type Copy, type DrawList, matrixOf } from "./batches.ts";
import type { Binder, Lookup, Values } from "./binder.ts";
import type { RelativeCamera } from "./camera.ts";

/** One drawing of a scene, with its programs chosen. */
export interface Painting {
  list: DrawList;
  camera: RelativeCamera;
  lookup: Lookup;
  /** Materials that cover the picture, behind every mesh. */
  screens: { material: MaterialRecord; program: Program }[];
  hasDepth?: boolean;
  /** Only where colour is drawn: the program that writes depth where a blended part is fully opaque. */
  solidProgram?: (part: ScenePart) => Program;
  /** Only where it is not: sums all surfaces. */
  blend?: "add";
}

function blendOf({ blended, shader, state }: MaterialRecord): Blend {
  if (!blended) return "none";
  return shader.kind !== "surface" && state.mode === "Fade" ? "straight" : "premultiplied";
}

export class Painter {
  readonly counters = { draws: 0, instances: 0, culled: 0 };
  readonly #pipeline: Pipeline;
  readonly #binder: Binder;
  readonly #framebuffer: Framebuffer;
  readonly #noVertices: number;
  readonly #instances: GlBuffer;
  readonly #joints: GlBuffer;
  readonly #morphWeights: GlBuffer;
  #records = new Float32Array();
  /** What the last `bind` was for, where it had nothing particular to one object. */
  #bound: { program: Program; material: MaterialRecord } | undefined;

  constructor(context: Context, pipeline: Pipeline, binder: Binder) {
    this.#pipeline = pipeline;
    this.#binder = binder;
    this.#framebuffer = new Framebuffer(context);
    this.#noVertices = context.create("vertexArray", (cell) => gl.glCreateVertexArrays(1, cell));
    [this.#instances, this.#joints, this.#morphWeights] = [0, 1, 2].map(() => new GlBuffer(context, "stream"));
    gl.glBindFramebuffer(GL.DRAW_FRAMEBUFFER, this.#framebuffer.name);
  }

  /** Directs what follows at some targets, and clears them if a colour is given. */
  aim(attachments: Attachments, clear?: Rgba): Size {
    const size = this.#framebuffer.attach(attachments);
    gl.glViewport(0, 0, ...size);
    if (!clear) return size;
    const { name } = this.#framebuffer;
    this.#pipeline.setRaster({ colorWrite: true, depthWrite: true });
    attachments.colors.forEach(({ isInteger }, index) => {
      if (isInteger) gl.glClearNamedFramebufferuiv(name, GL.COLOR, index, new Uint32Array(4));
      else gl.glClearNamedFramebufferfv(name, GL.COLOR, index, Float32Array.from(clear));
    });
    if (attachments.depth) gl.glClearNamedFramebufferfv(name, GL.DEPTH, 0, Float32Array.of(0));
    return size;
  }

  /** Lasts until the next `aim`. */
  moveViewport({ x, y, width, height }: Region): void {
    gl.glViewport(x, y, width, height);
  }

  /** Lets go of targets and textures, so that deleting them frees them. */
  finish(): void {
    this.#framebuffer.detach();
    this.#pipeline.unbind();
  }

  cover(program: Program, values: Values, lookup: Lookup, blend: Blend, depthTest: DepthTest = "none"): void {
    this.#bound = undefined;
    this.#binder.bind(program, values, lookup);
    this.#pipeline.setRaster({ blend, cull: "none", depthTest, depthWrite: depthTest === "replace", colorWrite: true });
    this.#pipeline.useVertexArray(this.#noVertices);
    gl.glDrawArrays(GL.TRIANGLES, 0, 3);
  }

  drawOwn(program: Program, values: Values, lookup: Lookup, drawing: OwnDrawing): void {
    const { vertices, instances = 1, topology = "triangles", blend = "none", depth } = drawing;
    this.#binder.bind(program, values, lookup);
    this.#pipeline.setRaster({
      blend,
      cull: "none",
      depthTest: depth ? "nearer" : "none",
      depthWrite: blend === "none",
      colorWrite: true,
    });
    this.#pipeline.useVertexArray(this.#noVertices);
    gl.glDrawArraysInstancedBaseInstance(MODES[topology], 0, vertices, instances, 0);
    this.counters.draws++;
  }

  /** Makes ready to run a part's vertex stage as if its node were at the camera. */
  bindUnplaced(part: ScenePart, program: Program, camera: RelativeCamera, lookup: Lookup): void {
    const own = this.#objectValues({ part, program, instances: [0], depth: 0, mirrored: false }, camera);
    this.#instances.write(Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 0, part.id));
    this.#binder.bind(program, part.material, (name) => own?.[name] ?? lookup(name));
    this.#pipeline.useVertexArray(
      part.mesh.vertexArray(program, false, { buffer: this.#instances, first: 0, count: 1 }),
    );
  }

  paint(painting: Painting): void {
    const { list, screens, lookup, solidProgram, blend } = painting;
    const setRaster = this.#pipeline.setRaster.bind(this.#pipeline);
    const sides = ({ copies }: Batch): Cull => copies[0].part.material.state.doubleSided ? "none" : "back";
    this.#bound = undefined;
    this.counters.culled += list.culled;
    this.#writeInstances(list, painting.camera);

    setRaster({ blend: blend ?? "none", depthTest: blend ? "none" : "nearer", depthWrite: !blend, colorWrite: true });
    for (const batch of solidProgram ? list.opaque : [...list.opaque, ...list.blended]) {
      this.#draw(batch, sides(batch), painting);
    }
    if (!solidProgram) return;

    for (const { material, program } of screens) {
      this.cover(program, material, lookup, blendOf(material), painting.hasDepth ? "nearer" : "none");
    }
    setRaster({ depthTest: "nearer" });
    // Exporters mark whole models as blended for a few wisps of hair. Their solid parts must still hide what is behind.
    for (const batch of list.blended.filter(({ copies }) => copies[0].part.material.shader.kind === "surface")) {
      setRaster({ depthWrite: true, colorWrite: false });
      this.#draw(batch, sides(batch), painting, solidProgram(batch.copies[0].part));
    }
    for (const batch of list.blended) {
      const { material, mesh } = batch.copies[0].part;
      setRaster({ blend: blendOf(material), depthWrite: false, colorWrite: true });
      if (!material.state.doubleSided || mesh.shared.topology !== "triangles") this.#draw(batch, "back", painting);
      // Each copy's far side lies behind its near side, and both lie in front of the copies before.
      else {
        batch.copies.forEach((copy, index) => {
          for (const cull of ["front", "back"] as const) {
            this.#draw({ copies: [copy], first: batch.first + index, count: 1 }, cull, painting);
          }
        });
      }
    }
    setRaster({ colorWrite: true });
  }

  #writeInstances({ copies, count }: DrawList, { viewpoint: { position } }: RelativeCamera): void {
    const length = INSTANCE_FLOATS * Math.max(1, count);
    if (this.#records.length < length || this.#records.length > 16 * length) this.#records = new Float32Array(length);
    const records = this.#records;
    const { instanceColor, instanceLayerAndId } = INSTANCE_LAYOUT;
    let at = 0;
    for (const { part: { matrices, object }, instances } of copies) {
      const colors = object.instances?.colors;
      const layers = object.instances?.layers;
      for (const instance of instances) {
        for (let row = 0, to = at, from = 16 * instance; row < 3; row++, to += 4, from++) {
          records[to] = matrices[from];
          records[to + 1] = matrices[from + 4];
          records[to + 2] = matrices[from + 8];
          records[to + 3] = matrices[from + 12] - position[row];
        }
        for (let i = 0; i < 4; i++) records[at + instanceColor + i] = colors ? colors[4 * instance + i] : 1;
        records[at + instanceLayerAndId] = layers ? layers[instance] : 0;
        records[at + instanceLayerAndId + 1] = object.id + instance;
        at += INSTANCE_FLOATS;
      }
    }
    this.#instances.write(records.subarray(0, length));
  }

  /** What a program needs to know of one object beyond its instance record, if anything. */
  #objectValues(
    copy: Copy,
    camera: RelativeCamera,
  ): Record<string, ReturnType<Lookup>> | undefined {
    const { part } = copy;
    const { object: { id, joints, morphWeights }, mesh: { shared: { skin, morph, vertexCount } } } = part;
    if (part.material.shader.kind === "plain") {
      return { ...camera.objectUniforms([...matrixOf(copy)]), uObjectId: id + copy.instances[0] };
    }
    if (!part.skinned && !part.morphed) return undefined;
    if (part.skinned) {
      const { position } = camera.viewpoint;
      this.#joints.write(Float32Array.from(joints, (value, i) => value - (position[i % 16 - 12] ?? 0)));
    }
    const active = [...morphWeights.subarray(0, morph?.offsetBounds.length).entries()].filter(([, weight]) =>
      weight !== 0
    );
    if (part.morphed) this.#morphWeights.write(Float32Array.from([...active.flat(), 0, 0]));
    return {
      SkinJoints: this.#joints,
      SkinInfluences: skin && { bufferName: skin.buffer },
      uInfluenceCount: skin?.influences,
      MorphWeights: this.#morphWeights,
      MorphOffsets: morph && { bufferName: morph.buffer },
      uMorphSlots: morph?.slots,
      uMorphStride: morph?.stride,
      uMorphCount: active.length,
      uVertexCount: vertexCount,
    };
  }

  #draw(
    { copies, first, count }: Batch,
    cull: Cull,
    { camera, lookup }: Painting,
    program: Program = copies[0].program,
  ): void {
    const { part, part: { mesh, material }, mirrored } = copies[0];
    const own = this.#objectValues(copies[0], camera);
    if (own || this.#bound?.program !== program || this.#bound.material !== material) {
      this.#bound = own ? undefined : { program, material };
      this.#binder.bind(program, material, (name) => {
        const value = own?.[name] ?? lookup(name);
        if (typeof value !== "function") return value;
        this.#bound = undefined;
        return value(part);
      });
    }
    this.#pipeline.setRaster({ cull, clockwise: mirrored });
    const instances = { buffer: this.#instances, first, count };
    this.#pipeline.useVertexArray(mesh.vertexArray(program, material.shader.kind === "plain", instances));
    mesh.draw(count);
    this.counters.draws++;
    this.counters.instances += count;
  }
}
