import type { Box } from "../../../base/box.ts";
import type { Rgba } from "../../../base/color.ts";
import type { Size } from "../../../base/math.ts";
import { quote } from "../../../base/names.ts";
import type { OutputDefinition, Region } from "../../../data/output.ts";
import type { EnvironmentState, FrameRequest, LightState, Pose, Viewpoint, ViewRequest } from "../../../data/view.ts";
import type { Program } from "../../../gpu/program.ts";
import { boundsOf, type Drawable } from "../../../plugin/drawable.ts";
import type { DrawableValue, Pass, SceneSelection, Tile, UniformValue, View } from "../../../plugin/graph.ts";
import { RelativeCamera, viewpointFor } from "../drawing/camera.ts";
import { hullOf } from "../objects/hull.ts";
import type { MaterialRecord } from "../objects/material.ts";
import type { ScenePart } from "../objects/scene.ts";
import { targetsFor } from "../shading/outputs.ts";
import { tileOf } from "./tiles.ts";

/** With more parts than this, projecting their hulls would take longer than it saves. */
const MOST_HULLS = 16;
/** The keyword by which output.glsl leaves out exposure and tone mapping. */
export const DISPLAY_COLORS = "DISPLAY_COLORS";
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
  size: Size;
  tile: Tile;
  readonly scene: number;
  readonly time: number;
  readonly frame: number;
  readonly live: boolean;
  readonly pose: Pose | undefined;
  readonly viewpoint: Viewpoint;
  /** That of the whole picture, and that of the tile. */
  readonly camera: RelativeCamera;
  tileCamera: RelativeCamera;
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
  /** Whether its programs are those that can draw a tile. It is set before any is asked for. */
  tiled = false;
  /** Whether it is now narrowed to one. */
  narrowed = false;
  /** What the data passes are told besides: of the neighbouring frames, and of the lens that this view is a face of. */
  dataValues: Record<string, UniformValue | DrawableValue> = {};
  /** The plugins' passes that are in play. It is set once, before any program is asked for. */
  passes: readonly Pass[] = [];
  /** For each purpose, the key of each material's programs in this view. */
  readonly #keys = new Map<string, Map<MaterialRecord, string>>();

  constructor(
    readonly request: ViewRequest,
    readonly frameRequest: FrameRequest,
    readonly parts: ScenePart[],
    readonly background: MaterialRecord | undefined,
    readonly revision: string,
    readonly outputs: Readonly<Record<string, OutputDefinition>>,
    readonly warn: (message: string) => void,
  ) {
    const frame = frameRequest;
    this.scene = request.scene;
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
    this.camera = this.tileCamera = new RelativeCamera(this.viewpoint);
    this.tile = tileOf(this);
    const covers = ({ material }: ScenePart): boolean => material.shader.kind === "screen";
    this.drawables = parts.filter((part) => !covers(part));
    this.multisampled = frame.antialias && this.drawables.length > 0;
    this.screens = [...background ? [background] : [], ...parts.filter(covers).map(({ material }) => material)];
  }

  /** The same scene from another camera. */
  from(camera: Pick<ViewRequest, "cameraMatrix" | "lens" | "size">, tile: number | undefined): SceneView {
    const { request, frameRequest, parts, background, revision, outputs, warn } = this;
    return new SceneView(
      { ...request, ...camera },
      { ...frameRequest, tile },
      parts,
      background,
      revision,
      outputs,
      warn,
    );
  }

  /** Whether any mesh may reach part of the picture. */
  showsAnything(region: Region): boolean {
    const camera = new RelativeCamera(tileOf({ viewpoint: this.viewpoint, size: this.request.size }, region).viewpoint);
    return this.drawables.some(({ bounded, bounds }) => !bounded || camera.sees(bounds));
  }

  narrow(region: Region): void {
    this.size = this.request.size;
    this.tile = tileOf(this, region);
    this.tileCamera = new RelativeCamera(this.tile.viewpoint);
    this.narrowed = true;
  }

  /** Has passes draw the whole picture at a smaller size, while they take it to be of `size`. */
  shrink(drawn: Size, size: Size): void {
    this.size = size;
    this.tile = tileOf({ viewpoint: this.viewpoint, size: drawn });
  }

  /** A background whose colours must reach the picture as they are. In a linear frame it is laid under the rest last. */
  get backdrop(): MaterialRecord | undefined {
    return this.linear && this.background?.keywords.has(DISPLAY_COLORS) ? this.background : undefined;
  }

  select({ output, filter }: SceneSelection): { parts: ScenePart[]; screens: MaterialRecord[] } {
    const parts = this.drawables.filter((part: Drawable) =>
      (output !== "shadow" || part.castShadow) && (filter?.(part) ?? true)
    );
    const screens = output === "color" || output === "light" ? this.screens : [];
    return { parts, screens: screens.filter((screen) => screen !== this.backdrop) };
  }

  /** The pixels that some parts can reach, from the tile's bottom left corner, if that is known. */
  regionOf(parts: readonly ScenePart[]): Region | undefined {
    if (!parts.every(({ bounded }) => bounded)) return undefined;
    if (parts.length > MOST_HULLS) {
      return this.tileCamera.regionOf(
        [[boundsOf(parts)]],
        this.tile.size,
      );
    }
    const boxes = parts.flatMap((part): [Box, ArrayLike<number>?][] =>
      part.deformed || part.count > 1 ? [[part.bounds]] : hullOf(part.mesh).map((box) => [box, part.matrices])
    );
    return this.tileCamera.regionOf(boxes, this.tile.size);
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
    const known = material.programs.get(this.#keys.get(purpose)?.get(material)!)?.get(part?.geometryKey);
    if (known) return known;
    const { toneMapping } = this.request;
    const keywords = [
      `OUTPUT_${output.toUpperCase()}`,
      ...deferred ? ["DEFERRED", "IS_TRIANGLES", "HAS_NORMALS", "HAS_TANGENTS"] : [],
      ...this.multisampled && !deferred && output === (this.linear ? "light" : "color") ? ["MULTISAMPLED"] : [],
      ...this.tiled && output !== "shadow" && output !== "shape" ? ["TILED"] : [],
      ...passes?.some((name) => this.outputs[name]?.motion) ? ["HAS_MOTION"] : [],
    ];
    // Only colour depends on lighting, so the other outputs need fewer variants.
    const offered = output === "color" || output === "light" ? this.#passKeywordsFor(material) : [];
    const viewKey = `${toneMapping} ${purpose} ${keywords} ${offered}`;
    this.#keys.getOrInsertComputed(purpose, () => new Map()).set(material, viewKey);
    return material.programs.getOrInsert(viewKey, new Map()).getOrInsertComputed(part?.geometryKey, () => {
      const unplaced = part && !material.warned && material.unplacedMap(part.mesh.shared.attributes);
      if (unplaced) {
        material.warned = true;
        const { name } = part.mesh.shared;
        const mesh = `${name ? `mesh ${quote(name)}` : "a mesh"} has no ${quote(unplaced.attribute)}`;
        this.warn(`${mesh}, so ${quote(unplaced.map)} of ${quote(material.name)} shows as one flat value`);
      }
      // Data passes, shapes and a `finish` read attributes for themselves.
      const readsAll = finish || output === "data" || output === "shape";
      const geometry = part
        ? [...readsAll ? part.mesh.keywords : material.keywordsOf(part.mesh), ...part.geometryKeywords]
        : [];
      const targets = output === "data" ? targetsFor(this.outputs, passes ?? USUAL_DATA) : undefined;
      return material.variants.program([...keywords, ...offered, ...material.keywords, ...geometry], toneMapping, {
        finish,
        targets,
      });
    });
  }

  #passKeywordsFor({ keywords: own }: MaterialRecord): string[] {
    return this.passes.flatMap(({ keywords = [] }) => typeof keywords === "function" ? keywords(this, own) : keywords);
  }
}
