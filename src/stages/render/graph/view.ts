import { Box } from "../../../base/box.ts";
import type { Rgba } from "../../../base/color.ts";
import type { Size } from "../../../base/math.ts";
import { quote } from "../../../base/names.ts";
import type { OutputDefinition, Region } from "../../../data/output.ts";
import type { EnvironmentState, FrameRequest, LightState, Pose, Viewpoint, ViewRequest } from "../../../data/view.ts";
import type { Program } from "../../../gpu/program.ts";
import type { Drawable } from "../../../plugin/drawable.ts";
import type { SceneSelection, View } from "../../../plugin/graph.ts";
import { RelativeCamera, viewpointFor } from "../drawing/camera.ts";
import { hullOf } from "../objects/hull.ts";
import type { MaterialRecord } from "../objects/material.ts";
import type { ScenePart } from "../objects/scene.ts";
import { targetsFor } from "../shading/outputs.ts";

/** With more parts than this, projecting their hulls would take longer than it saves. */
const MOST_HULLS = 16;
const USUAL_DATA = ["depth", "normal", "id"];

/** What a program writes, and the library that it ends with. */
interface Purpose {
  output: SceneSelection["output"] | "solid" | "shape";
  finish?: string;
  passes?: readonly string[];
  /** Whether it shades records, and not a mesh. */
  deferred?: boolean;
}

/** What passes see of a view, and the programs that draw it. */
export class SceneView implements View {
  readonly size: Size;
  readonly time: number;
  readonly frame: number;
  readonly live: boolean;
  readonly pose: Pose | undefined;
  readonly viewpoint: Viewpoint;
  readonly camera: RelativeCamera;
  readonly lights: readonly LightState[];
  readonly environment: EnvironmentState | undefined;
  readonly exposure: number;
  readonly backgroundColor: Rgba;
  readonly settings: Readonly<Record<string, unknown>>;
  readonly drawables: readonly ScenePart[];
  /** The materials that cover the picture, the background first. */
  readonly screens: MaterialRecord[];
  /** Whether the scene pass has several samples per pixel. */
  readonly multisampled: boolean;
  linear = false;
  /** From the passes that are in play. It is set once, before any program is asked for. */
  passKeywords: string[] = [];
  /** The sum of their `shadingCost`. */
  shadingCost = 0;
  readonly #keys = new Map<string, string>();

  constructor(
    readonly request: ViewRequest,
    frame: FrameRequest,
    parts: ScenePart[],
    background: MaterialRecord | undefined,
    readonly revision: string,
    readonly outputs: Readonly<Record<string, OutputDefinition>>,
    readonly warn: (message: string) => void,
  ) {
    this.size = request.size;
    this.lights = request.lights;
    this.environment = request.environment;
    this.backgroundColor = request.backgroundColor;
    this.exposure = request.exposure;
    this.settings = request.settings;
    this.time = frame.time;
    this.frame = frame.frame;
    this.pose = frame.pose;
    this.live = frame.live === true;
    this.viewpoint = viewpointFor(request, parts);
    this.camera = new RelativeCamera(this.viewpoint);
    const covers = ({ material }: ScenePart): boolean => material.shader.kind === "screen";
    this.drawables = parts.filter((part) => !covers(part));
    this.multisampled = frame.antialias && this.drawables.length > 0;
    this.screens = [...background ? [background] : [], ...parts.filter(covers).map(({ material }) => material)];
  }

  select({ output, filter }: SceneSelection): { parts: ScenePart[]; screens: MaterialRecord[] } {
    const parts = this.drawables.filter((part: Drawable) =>
      (output !== "shadow" || part.castShadow) && (filter?.(part) ?? true)
    );
    return { parts, screens: output === "color" || output === "light" ? this.screens : [] };
  }

  /** The pixels that some parts can reach, from the bottom left corner, if that is known. */
  regionOf(parts: readonly ScenePart[]): Region | undefined {
    if (!parts.every(({ bounded }) => bounded)) return undefined;
    if (parts.length > MOST_HULLS) {
      return this.camera.regionOf([[parts.reduce((all, { bounds }) => all.addBox(bounds), new Box())]], this.size);
    }
    const boxes = parts.flatMap((part): [Box, ArrayLike<number>?][] =>
      part.deformed || part.count > 1 ? [[part.bounds]] : hullOf(part.mesh).map((box) => [box, part.matrices])
    );
    return this.camera.regionOf(boxes, this.size);
  }

  /** The pixels that the scene can reach, if all others hold the background colour. */
  coveredRegion(): Region | undefined {
    return this.screens.length > 0 ? undefined : this.regionOf(this.drawables);
  }

  /** Linking the programs is what tells which names they read. */
  inputs(selection: SceneSelection): string[] {
    const { parts, screens } = this.select(selection);
    const programs = new Set(screens.map((material) => this.program(selection, material)));
    for (const part of parts) programs.add(this.program(selection, part.material, part));
    return [...new Set([...programs].flatMap(({ reads }) => reads))];
  }

  /** It runs for every part of every frame, so the usual case joins no strings once it knows the answer. */
  program({ output, finish, passes, deferred }: Purpose, material: MaterialRecord, part?: ScenePart): Program {
    const purpose = finish || passes || deferred ? `${output} ${finish} ${passes} ${deferred}` : output;
    const known = material.programs.get(this.#keys.get(purpose)!)?.get(part?.geometryKey);
    if (known) return known;
    const { toneMapping } = this.request;
    const keywords = [
      `OUTPUT_${output.toUpperCase()}`,
      ...deferred ? ["DEFERRED", "IS_TRIANGLES", "HAS_NORMALS", "HAS_TANGENTS"] : [],
      ...this.multisampled && !deferred && output === (this.linear ? "light" : "color") ? ["MULTISAMPLED"] : [],
      // Only colour depends on lighting, so the other outputs need fewer variants.
      ...output === "color" || output === "light" ? this.passKeywords : [],
    ];
    const viewKey = this.#keys.getOrInsert(purpose, `${toneMapping} ${finish} ${passes} ${keywords}`);
    return material.programs.getOrInsert(viewKey, new Map()).getOrInsertComputed(part?.geometryKey, () => {
      const unplaced = part && !material.warned && material.unplacedMap(part.mesh.shared.attributes);
      if (unplaced) {
        material.warned = true;
        const { name } = part.mesh.shared;
        const mesh = `${name ? `mesh ${quote(name)}` : "a mesh"} has no ${quote(unplaced.attribute)}`;
        this.warn(`${mesh}, so ${quote(unplaced.map)} of ${quote(material.name)} shows as one flat value`);
      }
      const geometry = part ? [...part.mesh.keywords, ...part.geometryKeywords] : [];
      const targets = output === "data" ? targetsFor(this.outputs, passes ?? USUAL_DATA) : undefined;
      return material.variants.program([...keywords, ...material.keywords, ...geometry], toneMapping, {
        finish,
        targets,
      });
    });
  }
}
