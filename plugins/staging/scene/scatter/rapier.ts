// The physics engine. This build of it gives the same result on every processor.
import RAPIER from "@dimforge/rapier3d-deterministic-compat";

await RAPIER.init();

export { RAPIER };
