// Has a job's rigs place a shot's cameras, each on top of the last and the first on top of the job's own camera.
import { about, refuse } from "../base/errors.ts";
import { Box } from "../base/box.ts";
import type { Vec3 } from "../base/math.ts";
import { quote } from "../base/names.ts";
import type { Points } from "../scene/framing.ts";
import { type FrameLayout, type FramePlace, joinFrame, viewCount } from "../data/frames.ts";
import type { CheckedJob } from "../job/job.ts";
import { type ActiveRig, baseLayoutOf, rigsOf } from "../job/layout.ts";
import type { CameraPath } from "../plugin/rigs.ts";
import type { Shot } from "../plugin/shot.ts";
import { type Camera, DEFAULT_FOV } from "../scene/camera.ts";
import type { Subject } from "../scene/subject.ts";
import { aimedCamera, boxedAs, cameraOptionsOf, fovWithinRoom, SubjectFraming, targetPointOf } from "./framing.ts";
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

/** Has a camera that cannot be made name its plugin and its moment. */
function blamed(path: CameraPath, plugin: string): CameraPath {
  function camera(place: FramePlace): Camera {
    try {
      return path.camera(place);
    } catch (error) {
      throw about(`the camera of plugin ${quote(plugin)} at moment ${place.moment}`, error, "PLUGIN_FAILED");
    }
  }
  return { ...path, camera };
}

function describeOverride({ feature: later }: ActiveRig, { feature: earlier }: ActiveRig): string {
  const [own, lost] = [later.plugin, earlier.plugin].map(quote);
  return `a rig of plugin ${own} places its own cameras, so the one of ${lost} before it would have no effect. ` +
    "Ask for one of them, or add the plugin that builds on the other last.";
}

/** What finds the subject: the job's `target` if that is a node, and the whole. Each visits every vertex. */
export type SubjectFinders = Record<"framed" | "whole", () => Subject>;

function holding(subject: Subject, more: readonly Vec3[] = []): Subject {
  if (more.length === 0) return subject;
  const points: Points = (visit) => {
    subject.points(visit);
    for (const point of more) visit(...point);
  };
  return { ...subject, points, box: Box.around(more.flat()).addBox(subject.box) };
}

export function placeCameras(shot: Shot, job: CheckedJob, look: Look, finders: SubjectFinders): Promise<CameraPath> {
  const subjects = new Map<keyof SubjectFinders, Subject>();

  function find(which: keyof SubjectFinders): Subject {
    const found = finders[which]();
    if (job.frameBox) return boxedAs(found, job.frameBox);
    return which === "whole" || typeof job.target !== "string" ? holding(found, shot.view.points) : found;
  }

  function framingWith(view: Shot["view"], which: keyof SubjectFinders = "framed"): SubjectFraming {
    const subject = subjects.getOrInsertComputed(which, find);
    if (subject.hasOutliers && !job.eye) shot.warn("the camera leaves out a little that lies far from the rest");
    const aspect = shot.size[0] / shot.size[1];
    const options = cameraOptionsOf(job, view);
    const isFree = options.fov === DEFAULT_FOV && !job.insisted.includes("fov") && !job.eye;
    return new SubjectFraming(
      subject,
      isFree ? { ...options, fov: fovWithinRoom(subject, options, aspect) } : options,
      aspect,
    );
  }

  function stillCamera(): Camera {
    if (job.camera !== undefined) return (shot.stage ?? shot.model).camera(job.camera);
    const target = targetPointOf(job);
    if (job.eye && target) return aimedCamera(job.eye, target, cameraOptionsOf(job, {}));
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
    let base: CameraPath | undefined;
    const context = {
      shot,
      framing: (which?: "whole") =>
        framingWith({ margin: shot.view.margin, fov: shot.view.fov, footer: shot.view.footer }, which),
      async earlier(): Promise<CameraPath> {
        const path = base = await pathOf(count - 1);
        return { ...path, camera: (place) => path.camera(place).clone() };
      },
    };
    const path = await rig.place(context, job, look.prepared.get(feature));
    if (count > 1 && !base) refuse(describeOverride(rigs[count - 1], rigs[count - 2]));
    // A rig that builds on other cameras keeps their number, their sizes and their cuts, unless it says otherwise.
    return inLayout(blamed({ ...base, isSteady: false, ...path }, feature.plugin), layout);
  }
  return pathOf(rigs.length);
}
