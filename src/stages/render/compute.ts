// Runs shaders that write buffers and not pictures. They take their turn among the frames, in the order of the commands.
import { GL, gl } from "../../../ffi/gl.ts";
import { BacklotError, checkArgument } from "../../base/errors.ts";
import { quote } from "../../base/names.ts";
import type { GlBuffer } from "../../gpu/buffer.ts";
import type { Program } from "../../gpu/program.ts";
import type { MaterialRecord } from "./objects/material.ts";
import type { DrawableMesh } from "./objects/mesh.ts";
import type { RenderState } from "./state.ts";

function ordered(write: () => void): void {
  // An earlier frame or copy may still be reading what this will write.
  gl.glMemoryBarrier(GL.ALL_BARRIER_BITS);
  write();
  // What it wrote may next be read as vertices, as storage, as a texture or by a copy.
  gl.glMemoryBarrier(GL.ALL_BARRIER_BITS);
}

async function run(state: RenderState, handle: number, issue: (program: Program) => void): Promise<void> {
  const material = state.store.get<MaterialRecord>(handle);
  const program = material.variants.program(material.keywords, "none");
  for (const { textures } of material.textures.values()) await state.store.arrival(textures);
  try {
    state.binder.bind(program, material, () => undefined);
    issue(program);
    state.noteChange();
  } finally {
    state.painter.finish();
  }
  state.context.checkErrors(program.label);
}

/** Runs the bound program in as many work groups as cover `invocations`. */
export function dispatch(program: Program, invocations: ArrayLike<number>): void {
  const size = new Int32Array(3);
  const most = new Int32Array(1);
  gl.glGetProgramiv(program.name, GL.COMPUTE_WORK_GROUP_SIZE, size);
  const [x, y, z] = Array.from(size, (side, axis) => {
    const groups = Math.ceil((invocations[axis] ?? 1) / side);
    gl.glGetIntegeri_v(GL.MAX_COMPUTE_WORK_GROUP_COUNT, axis, most);
    if (groups <= most[0]) return groups;
    throw new BacklotError(
      "LIMIT_EXCEEDED",
      `${program.label} needs ${groups} work groups along ${"xyz"[axis]}; this device's limit is ${most[0]}`,
    );
  });
  ordered(() => gl.glDispatchCompute(x, y, z));
}

/** Keeps what the bound program makes of the bound vertex array. */
export function captureVertices({ painter, forms }: RenderState, count: number, buffer: GlBuffer): void {
  // GL draws nothing without a complete framebuffer, even when nothing is rasterised.
  painter.aim({ colors: [forms.solid([0, 0, 0, 0], "flat")] });
  gl.glBindBufferBase(GL.TRANSFORM_FEEDBACK_BUFFER, 0, buffer.name);
  gl.glEnable(GL.RASTERIZER_DISCARD);
  ordered(() => {
    gl.glBeginTransformFeedback(GL.POINTS);
    gl.glDrawArrays(GL.POINTS, 0, count);
    gl.glEndTransformFeedback();
  });
  gl.glDisable(GL.RASTERIZER_DISCARD);
  gl.glBindBufferBase(GL.TRANSFORM_FEEDBACK_BUFFER, 0, 0);
}

export function compute(state: RenderState, material: number, invocations: ArrayLike<number>): Promise<void> {
  return run(state, material, (program) => dispatch(program, invocations));
}

/** Runs a vertex shader on each of a mesh's vertices, and keeps its outputs. */
export async function transformFeedback(
  state: RenderState,
  material: number,
  meshHandle: number,
  bufferHandle: number,
): Promise<void> {
  await state.store.arrival([meshHandle]);
  const mesh = state.store.get<DrawableMesh>(meshHandle);
  const buffer = state.store.get<GlBuffer>(bufferHandle);
  const { vertexCount, attributes, name } = mesh.shared;
  await run(state, material, (program) => {
    const bytes = vertexCount * program.feedbackStride;
    checkArgument(
      bytes <= buffer.byteLength,
      `${program.label} writes ${bytes} bytes, but the buffer holds ${buffer.byteLength}`,
    );
    const distinct = Object.values(attributes).every((attribute) => attribute.buffer !== buffer.name);
    checkArgument(distinct, `mesh ${quote(name)} is read from the buffer that is written. Swap between two.`);
    state.pipeline.useVertexArray(mesh.vertexArray(program, true));
    captureVertices(state, vertexCount, buffer);
  });
}
