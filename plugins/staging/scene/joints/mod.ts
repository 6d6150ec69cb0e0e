/** Lets a job pose a robot's joints, and label its links. */
import { definePlugin, type JobValues, type Options, type Plugin, readGiven } from "../../../../plugin.ts";

const group = "Robots";

/** @internal */
export const JOINT_OPTIONS = {
  joint: {
    group,
    type: "assignments",
    files: [],
    value: "name=value",
    help: "in radians or metres, or with deg or mm after it; * matches anything; may be repeated",
  },
  trajectory: {
    group,
    type: "path",
    inline: true,
    value: "file.csv",
    help: "move the joints along a table with a column for each, and one of times",
  },
  randomJoints: {
    group,
    type: "boolean",
    inScene: "fixed",
    help: "for each frame, draw every joint that is not given from within its limits",
  },
  linkObjects: { group, type: "boolean", inScene: "fixed", help: "make each link an object, of the class of its name" },
} as const satisfies Options;

export type JointJob = JobValues<typeof JOINT_OPTIONS>;

const joints: () => Plugin = definePlugin(import.meta, () => ({
  name: "joints",
  job(jobs) {
    jobs.add({
      options: JOINT_OPTIONS,
      phase: "model",
      async prepare({ trajectory }) {
        if (trajectory === undefined) return undefined;
        const { name, bytes } = await readGiven(trajectory);
        return await (await import("./trajectory.ts")).readTrajectory(name, bytes);
      },
      async dress(shot, job, trajectory) {
        const isAsked = job.joint ?? trajectory ?? (job.randomJoints || job.linkObjects);
        if (!isAsked && !shot.model.walk().some(({ extras }) => extras?.link !== undefined)) return;
        (await import("./dress.ts")).poseRobots(shot, job, trajectory);
      },
    });
  },
}));

export default joints;
