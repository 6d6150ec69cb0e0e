// Has a job's rigs place a shot's cameras, each on top of the last and the first on top of the job's own camera.
import { type FrameLayout, type FramePlace, joinFrame, viewCount } from "../data/frames.ts";
import type { CheckedJob } from "../job/job.ts";
import { baseLayoutOf, rigsOf } from "../job/layout.ts";
import type { CameraPath } from "../plugin/rigs.ts";
import type { Shot } from "../plugin/shot.ts";
import type { Camera } from "../scene/camera.ts";
import type { Subject } from "../scene/subject.ts";
import { aimedCamera, boxedAs, cameraOptionsOf, SubjectFraming } from "./framing.ts";
import type { Look } from "./look.ts";

/** A path sees frames numbered by its own layout, whatever views later rigs add. */
function inLayout(path: CameraPath, { views }: FrameLayout): CameraPath {
  function own(place: FramePlace): FramePlace {
    const view = joinFrame(views, { ...place, moment: 0 });
    return { ...place, view, frame: Math.max(0, Math.round(place.moment)) * viewCount(views) + view };
  }
  return {
    ...path,
    camera: (place) => path.camera(own(place)),
    size: path.size && ((place) => path.size!(own(place))),
    take: path.take && ((place) => path.take!(own(place))),
  };
}

/** `find` is called only where something is left to be chosen. */
export function placeCameras(shot: Shot, job: CheckedJob, look: Look, find: () => Subject): Promise<CameraPath> {
  let subject: Subject | undefined;

  function framingWith(view: Shot["view"]): SubjectFraming {
    if (!subject) {
      subject = job.frameBox ? boxedAs(find(), job.frameBox) : find();
      if (subject.hasOutliers && !job.eye) shot.warn("the camera leaves out a little that lies far from the rest");
    }
    return new SubjectFraming(subject, cameraOptionsOf(job, view), shot.size[0] / shot.size[1]);
  }

  function stillCamera(): Camera {
    if (job.camera !== undefined) return (shot.stage ?? shot.model).camera(job.camera);
    if (job.eye && job.target) return aimedCamera(job.eye, job.target, cameraOptionsOf(job, {}));
    return framingWith(shot.view).still();
  }

  function ownPath(): CameraPath {
    const isGiven = job.camera !== undefined || job.eye !== undefined;
    if (shot.camera && !isGiven) return { camera: (place) => shot.camera!(place.moment, place) };
    const camera = stillCamera();
    return { camera: () => camera, isGiven, isSteady: true };
  }

  const rigs = rigsOf(job, look.catalog);
  async function pathOf(count: number): Promise<CameraPath> {
    if (count === 0) return inLayout(ownPath(), baseLayoutOf(job));
    const { rig, feature, layout } = rigs[count - 1];
    const context = {
      shot,
      framing: () => framingWith({ margin: shot.view.margin }),
      earlier: () => pathOf(count - 1),
    };
    return inLayout(await rig.place(context, job, look.prepared.get(feature)), layout);
  }
  return pathOf(rigs.length);
}
