// Stops a run for good at the frame that STALL_AT names, so that a kill always finds it under way.
import { definePlugin } from "../../plugin.ts";

const stall = {
  file: "stall.log",
  when: () => true,
  observe: ({ frame }) => `${frame}` === Deno.env.get("STALL_AT") && new Promise((go) => setTimeout(go, 600_000)),
  record: () => "",
  write: (records) => records,
};

export default definePlugin(import.meta, () => ({ name: "stall", job: (jobs) => jobs.add({ datasets: [stall] }) }));
