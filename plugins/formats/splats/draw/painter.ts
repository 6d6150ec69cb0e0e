// One frame of splats: they are projected, sorted into bins, and blended.
import {
  BacklotError,
  type Drawable,
  type DrawableValue,
  type Gpu,
  type GpuTexture,
  type PassContext,
  Shader,
  type UniformValue,
} from "../../../../plugin.ts";
import type { Manner } from "../shader.ts";
import blend from "./blend.glsl" with { type: "text" };
import { cameraValues, placingValues, rayValues } from "./camera.ts";
import limits from "./limits.glsl" with { type: "text" };
import { isCloud, isSolid, SOLIDS } from "./selections.ts";
import project from "./project.glsl" with { type: "text" };
import records from "./records.glsl" with { type: "text" };
import { BIN, type Bins, PROJECTED_AT_ONCE, type Sorted } from "./sort/bins.ts";
import { DeviceBins } from "./sort/device_bins.ts";
import { HostBins } from "./sort/host_bins.ts";

type Records = Record<"uPlaces" | "uShapes" | "uColors", GpuTexture>;
type Layer = Record<"uLayer" | "uSurfaces", GpuTexture>;

const includes = { "records.glsl": records };
const PROJECT = new Shader({ name: "project splats", compute: project, includes });
const BLEND = new Shader({ name: "blend splats", compute: blend, includes });
const LIMITS = new Shader({ name: "splat limits", fragment: limits });

/** Records lie in rows of this many. It is also in the GLSL. */
const ROW = 4096;
/** Instancing lets a small file ask for any number of either. */
const MOST_SPLATS = 1 << 25;
const MOST_CLOUDS = 10_000;
/** So does making every splat cover the picture. No capture comes near this many entries, and this many more a bin. */
const MOST_ENTRIES = 1 << 28;
const MOST_PER_BIN = 8192;

const isGlass = ({ keywords }: Drawable): boolean => keywords.has("TRANSMISSION");
const countOf = ({ material }: Drawable): number => material.value("_Count")![0];
const cutawayOf = ({ material }: Drawable): number[] =>
  material.value("_Cutaway")![0] ? Array.from(material.value("_Enclosed")!) : [0, 0, 0, 0];
const copiesOf = ({ matrices }: Drawable): number => matrices.length / 16;
const allAre = (clouds: Drawable[], manner: Manner): boolean => clouds.every(({ keywords }) => keywords.has(manner));
const inRows = (index: number): number[] => [Math.floor(index / ROW), index % ROW];

function checkMost(what: string, amount: number, most: number): void {
  if (amount > most) throw new BacklotError("LIMIT_EXCEEDED", `the view has ${amount} ${what}; the most is ${most}`);
}

/** Where each pixel's layers end, if any mesh can hide a splat. */
function drawLimits({ view, target, drawScene, blit }: PassContext): GpuTexture | undefined {
  const solids = view.drawables.filter(isSolid);
  if (solids.length === 0) return undefined;
  const depthOf = (filter: (drawable: Drawable) => boolean): GpuTexture => {
    const color = target({ format: "r32f" });
    drawScene({ ...SOLIDS, filter, color });
    return color;
  };
  const uMeshDepth = depthOf(isSolid);
  const result = target({ format: "rg32f" });
  const uDepthWithoutGlass = solids.some(isGlass) ? depthOf((each) => isSolid(each) && !isGlass(each)) : uMeshDepth;
  blit(LIMITS, result, { uMeshDepth, uDepthWithoutGlass });
  return result;
}

export class Painter {
  readonly #bins: Bins;

  constructor(gpu: Gpu) {
    this.#bins = gpu.software ? new HostBins(gpu) : new DeviceBins(gpu);
  }

  /** Gives the values that the clouds' shader reads. */
  async paint(context: PassContext): Promise<Record<string, UniformValue | DrawableValue>> {
    const { view } = context;
    const clouds = view.drawables.filter((each) => isCloud(each) && each.material.map("_Splats") && copiesOf(each) > 0);
    const records = await this.#project(context, clouds);
    const sorted = this.#bins.sort(context);
    const layers = this.#blend(context, records, sorted);
    const [front, behind = front] = layers;
    const [x, y, across, up] = sorted.area.map((bins) => BIN * bins);
    return {
      ...rayValues(view),
      uSplatEye: view.viewpoint.position,
      uSplatArea: [x, y, x + across, y + up],
      uSplatPainter: (drawable) => drawable === clouds[0] ? drawable.id : -1,
      uSplatsLinear: Number(allAre(clouds, "LINEAR_COLORS")),
      uSplatLayers: layers.length,
      uSplatFront: front.uLayer,
      uSplatFrontSurfaces: front.uSurfaces,
      uSplatBehind: behind.uLayer,
      uSplatBehindSurfaces: behind.uSurfaces,
      uSplatPlaces: records.uPlaces,
      uSplatShapes: records.uShapes,
      uSplatColors: records.uColors,
    };
  }

  /** Every copy of every cloud goes into one list, so that they mix. */
  async #project({ view, target, texture, dispatch }: PassContext, clouds: Drawable[]): Promise<Records> {
    const total = clouds.reduce((sum, cloud) => sum + copiesOf(cloud) * countOf(cloud), 0);
    checkMost("splats", total, MOST_SPLATS);
    checkMost("clouds of splats", clouds.reduce((sum, cloud) => sum + copiesOf(cloud), 0), MOST_CLOUDS);
    const picture = (): GpuTexture => target({ size: [ROW, Math.floor(total / ROW) + 1], format: "rgba32f" });
    const records = { uPlaces: picture(), uShapes: picture(), uColors: picture() };
    this.#bins.begin(total);
    const shared = { ...records, ...cameraValues(view) };
    const byDistance = allAre(clouds, "BY_DISTANCE") && !view.viewpoint.orthographic;
    const allLinear = allAre(clouds, "LINEAR_COLORS");
    let record = 0;
    for (const cloud of clouds) {
      const uSplats = await texture(cloud.material.map("_Splats")!.handle, false);
      const keywords = Object.entries({
        [`DEGREE_${cloud.material.value("_Degree")![0]}`]: true,
        ANTIALIASED: cloud.keywords.has("ANTIALIASED"),
        ENCODE_COLORS: cloud.keywords.has("LINEAR_COLORS") && !allLinear,
        BY_DISTANCE: byDistance,
      }).flatMap(([keyword, on]) => on ? [keyword] : []);
      for (let copy = 0; copy < copiesOf(cloud); copy++) {
        const placing = placingValues(view, [...cloud.matrices.subarray(16 * copy, 16 * copy + 16)]);
        for (let first = 0; first < countOf(cloud); first += PROJECTED_AT_ONCE) {
          const uCount = Math.min(PROJECTED_AT_ONCE, countOf(cloud) - first);
          const own = {
            uSplats,
            uCount,
            uFirstSplat: inRows(first),
            uFirstRecord: inRows(record),
            uId: cloud.id + copy,
            uCutaway: cutawayOf(cloud),
          };
          this.#bins.mark(record, uCount, (Marks, uFirstMark) => {
            dispatch(PROJECT, [uCount], { ...shared, ...placing, ...own, Marks, uFirstMark }, { keywords });
          });
          record += uCount;
        }
      }
    }
    return records;
  }

  /** Gives the layer in front of the meshes and, if there are any, the one that lies behind their edges. */
  #blend(context: PassContext, records: Records, { area, entries }: Sorted): Layer[] {
    const { view, target, dispatch } = context;
    const [across, up] = view.tile.size.map((side) => Math.ceil(side / BIN));
    const size = [BIN * across, BIN * up] as const;
    checkMost(`overlaps of a splat with ${BIN}x${BIN} pixels`, entries, MOST_ENTRIES + MOST_PER_BIN * across * up);
    const uLimits = drawLimits(context);
    const layers = Array.from({ length: uLimits ? 2 : 1 }, (): Layer => ({
      uLayer: target({ size, format: "rgba32f" }),
      uSurfaces: target({ size, format: "r32ui" }),
    }));
    let keywords = uLimits ? ["LIMITED"] : [];
    for (const batch of this.#bins.batches(context)) {
      const shared = { ...records, ...uLimits && { uLimits }, ...batch, uBins: area };
      const [front, behind] = layers;
      const invocations = [4 * area[2], area[3]];
      dispatch(BLEND, invocations, { ...shared, ...front }, { keywords });
      if (behind) {
        const values = { ...shared, ...behind, uFrontLayer: front.uLayer };
        dispatch(BLEND, invocations, values, { keywords: [...keywords, "BEHIND"] });
      }
      keywords = [...new Set([...keywords, "RESUMED"])];
    }
    return layers;
  }
}
