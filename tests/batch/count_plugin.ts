// Adds a character to a file each time that a model is parsed.
import { definePlugin } from "../../plugin.ts";

export default definePlugin(import.meta, ({ log }) => ({
  name: "count",
  load: (assets) => assets.claim(() => Deno.writeTextFileSync(log, ".", { append: true }), () => {}),
}));
