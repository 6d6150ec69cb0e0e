// A stranger's rigs: a stereo pair on top of any camera, and cuts between sides.
import { definePlugin, Material, Node, plane } from "../../plugin.ts";
import { Unlit } from "../../plugins/shading/standard/shaders.ts";

export default definePlugin(import.meta, () => ({
  name: "rigs of a stranger",
  job(jobs) {
    jobs.add({
      options: { sides: { type: "list", of: { type: "number" }, help: "cut from one azimuth to the next" } },
      rig: {
        layout: ({ sides }, earlier) => sides && { ...earlier, moments: 2 * sides.length, cameras: "moving" },
        place({ framing }, { sides }) {
          const cameras = sides.map((azimuth) => framing().orbit({ azimuth, elevation: 0 }));
          const take = ({ moment }) => Math.max(0, Math.min(sides.length - 1, Math.floor(moment / 2)));
          return { take, camera: (place) => cameras[take(place)] };
        },
      },
    });
    jobs.add({
      options: { apart: { type: "number", help: "the distance between two eyes" } },
      rig: {
        layout: ({ apart }, earlier) => apart && { ...earlier, views: { ...earlier.views, side: ["left", "right"] } },
        async place({ earlier }, { apart }) {
          const middle = await earlier();
          return {
            camera: (place) => middle.camera(place).moveBy([(place.views.side - 0.5) * apart, 0, 0]),
          };
        },
      },
    });
    for (const phase of ["scene", "finish"]) {
      jobs.add({
        options: { [phase + "Plate"]: { type: "boolean", help: "add a wide plate" } },
        phase,
        dress(shot, job) {
          if (!job[phase + "Plate"]) return;
          shot.scene.add(new Node({ mesh: shot.use(plane()), material: shot.use(new Material(Unlit)), scale: 20 }));
          if (phase === "finish") shot.notes.planned = shot.plan.count;
        },
      });
    }
  },
}));
