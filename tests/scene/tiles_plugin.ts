import { definePlugin } from "../../plugin.ts";

export default definePlugin(import.meta, () => ({
  name: "tiles",
  setup: (host) => host.setting("failAt"),
  render: (graph) =>
    graph.add({
      name: "whole",
      reads: ["color"],
      writes: ["color"],
      reach: ({ settings }) => settings.failAt === undefined ? undefined : 0,
      run({ view: { size, tile, settings }, read, write }) {
        if (settings.failAt === undefined && String(tile.size) !== String(size)) throw new Error("it got a tile");
        if (tile.x === settings.failAt) throw new Error("a bad tile");
        write("color", read("color"));
      },
    }),
}));
