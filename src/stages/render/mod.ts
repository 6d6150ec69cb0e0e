// The render Worker: keeps a copy of each scene, draws frames through the pass graph, and publishes them.
import { GL } from "../../../ffi/gl.ts";
import { Box } from "../../base/box.ts";
import { RENDER_COMMANDS, type StageAbilities, type StageSettings } from "../../channel/protocol.ts";
import { SwapChainProducer } from "../../channel/swap_chain.ts";
import { GlBuffer } from "../../gpu/buffer.ts";
import { meshInBuffer, UploadedMesh } from "../../gpu/mesh.ts";
import { GlTexture } from "../../gpu/texture.ts";
import type { Stage, StageHost } from "../stage.ts";
import { compute, transformFeedback } from "./compute.ts";
import { FrameDrawer } from "./frame.ts";
import { DEFAULT_TECHNIQUE } from "./graph/core_passes.ts";
import { SURFACES } from "./motion/neighbours.ts";
import { MaterialRecord } from "./objects/material.ts";
import { DrawableMesh } from "./objects/mesh.ts";
import { type SceneObject, SceneRecord } from "./objects/scene.ts";
import { TextureRecord } from "./objects/textures.ts";
import { Variants } from "./shading/compiler.ts";
import { Slots } from "./slots.ts";
import { RenderState } from "./state.ts";

export async function createStage(
  host: StageHost,
  { loaders, swapChain, liveChain }: StageSettings["render"],
): Promise<Stage<typeof RENDER_COMMANDS, StageAbilities["render"]>> {
  const { context } = host;
  const state = new RenderState(host, loaders);
  const { store, compiler, plugins } = state;
  await plugins.loadEager();
  const drawer = new FrameDrawer(state);
  const slots = new Slots(context, new SwapChainProducer(swapChain, context));
  const liveSlots = new Slots(context, new SwapChainProducer(liveChain, context));

  function changeMaterial(handle: number): MaterialRecord {
    state.materialUpdates++;
    state.noteChange(handle);
    return store.get(handle);
  }

  function changeScene(handle: number): SceneRecord {
    state.noteChange(handle);
    return store.get(handle);
  }

  const changeObject = (scene: number, object: number, changes: Partial<SceneObject>): void =>
    changeScene(scene).change(object, changes);

  return {
    commands: RENDER_COMMANDS,
    abilities: {
      toneMappings: [...new Set([...compiler.toneMappings.keys(), ...plugins.namesOf("toneMappings")])],
      techniques: [...new Set([DEFAULT_TECHNIQUE, ...plugins.namesOf("techniques")])],
      addedTechniques: plugins.namesOf("techniques"),
      maxBufferBytes: context.limit(GL.MAX_SHADER_STORAGE_BLOCK_SIZE),
    },
    handlers: {
      defineOutputs: ({ outputs }) => {
        state.outputs = { ...outputs, ...SURFACES };
      },
      createShader: ({ shader, data }) => store.create(shader, () => new Variants(compiler, data, true)),
      createMaterial: ({ material, shader, name }) =>
        store.create(material, () => new MaterialRecord(name, store.get(shader))),
      setMaterialState: ({ material, state }) => changeMaterial(material).setState(state),
      setNumbers: ({ material, property, values }) => changeMaterial(material).setNumbers(property, values),
      setTextures: ({ material, property, textures, sampling }) =>
        changeMaterial(material).setTextures(property, textures, sampling),
      setBuffer: ({ material, property, buffer }) => changeMaterial(material).setBuffer(property, buffer),
      fillBuffer({ buffer: handle, bytes, data }) {
        state.noteChange();
        // It keeps its GL name, which meshes may hold.
        if (!store.has(handle)) store.create(handle, () => new GlBuffer(context, "storage"));
        const buffer = store.get<GlBuffer>(handle);
        if (data) buffer.write(data);
        else buffer.reset(bytes);
      },
      createBufferMesh: ({ mesh, buffer, name, layout, corners }) =>
        store.create(
          mesh,
          () => new DrawableMesh(context, meshInBuffer(name, store.get(buffer), layout, Box.around(corners))),
        ),
      createMesh: ({ mesh, data }) =>
        store.create(mesh, () => {
          const uploaded = new UploadedMesh(context, data);
          return new DrawableMesh(context, uploaded.shared, uploaded);
        }),
      setPixels({ texture, name, pixels, srgb }) {
        state.noteChange(texture);
        store.create(texture, () => new TextureRecord(GlTexture.fromPixels(context, name, pixels, srgb !== 0), true));
      },
      createScene: ({ scene }) => store.create(scene, () => new SceneRecord()),
      setObject: ({ scene, object, parts, id, castShadow }) =>
        changeObject(scene, object, { partHandles: Array.from(parts), id, castShadow: castShadow !== 0 }),
      moveObject: ({ scene, object, matrix }) => changeObject(scene, object, { matrix }),
      deformObject: ({ scene, object, joints, morphWeights }) => changeObject(scene, object, { joints, morphWeights }),
      setInstances: ({ scene, object, instances }) => changeObject(scene, object, { instances }),
      removeObject: ({ scene, object }) => changeScene(scene).remove(object),
      release({ handle }) {
        state.forgetChanges(handle);
        store.release(handle);
      },
      compute: ({ request, material, invocations }) =>
        host.answer(request, () => compute(state, material, invocations)),
      transformFeedback: ({ request, material, mesh, buffer }) =>
        host.answer(request, () => transformFeedback(state, material, mesh, buffer)),
      // The slot takes a copy, so that later commands may write the buffer while it is being read back.
      publishBuffer: ({ request, buffer, offset, bytes }) =>
        host.answer(request, async () => {
          await slots.publish(request, (slot) => {
            slot.buffer().copy(store.get(buffer), offset, bytes);
            context.checkErrors("copying a buffer");
            return Promise.resolve([slot.buffer()]);
          });
        }),
      // It is not awaited, so the commands after it go on.
      awaitArrival: ({ request }) => {
        store.wanted().then(() => host.answer(request, () => {}));
      },
      keepNeighbour: ({ request, neighbour, visibility, frame }) =>
        host.answer(request, ({ warn }) => {
          state.progress.beginFrame(frame.aborted, () => {});
          return drawer.keepNeighbour(frame, neighbour, visibility !== 0, warn);
        }),
      draw: ({ request, frame }) =>
        host.answer(request, ({ warn, progress }) => {
          state.progress.beginFrame(frame.aborted, progress);
          return drawer.draw(frame.live ? liveSlots : slots, request, frame, warn);
        }),
    },
    interrupt() {
      state.progress.interrupted = true;
      store.interrupt();
      for (const loader of loaders) loader.close();
    },
    stop: () => state.painter.finish(),
  };
}
