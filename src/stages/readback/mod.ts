// The readback Worker: takes published frames, copies them into mapped buffers, and gives them to sinks or the caller.
import { READBACK_COMMANDS, type StageAbilities, type StageSettings } from "../../channel/protocol.ts";
import { SwapChainConsumer } from "../../channel/swap_chain.ts";
import type { Stage, StageHost } from "../stage.ts";
import { OpenFiles } from "./open_files.ts";
import { Reader } from "./reader.ts";

export async function createStage(
  host: StageHost,
  { swapChain }: StageSettings["readback"],
): Promise<Stage<typeof READBACK_COMMANDS, StageAbilities["readback"]>> {
  const files = await OpenFiles.open(host.plugins);
  const chain = new SwapChainConsumer(swapChain, host.context);
  const reader = new Reader(host.context, chain, files);
  return {
    commands: READBACK_COMMANDS,
    abilities: { formats: files.formatInfo },
    handlers: {
      openFile: (command) => {
        host.answer(command.request, () => files.open(command));
      },
      // Only the start of the copy holds up the next command, so frame n + 1 is copied while frame n is encoded.
      async read({ request, frame, reads }) {
        const buffers = await reader.reserve();
        const offered = await reader.withPackings(reads);
        const slot = await chain.acquire();
        if (!slot) return;
        const { taken, arrays } = reader.read(slot, frame, offered, buffers);
        host.answer(request, () => arrays);
        await taken;
      },
      closeFile({ request, file, keep }) {
        host.answer(request, () => files.close(file, keep !== 0));
      },
    },
    interrupt: () => files.haltAll(),
    async stop() {
      await files.abortAll();
      reader.dispose();
    },
  };
}
