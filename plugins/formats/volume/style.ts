// Turns a user's options into the values of a volume's material.
import { BacklotError, type Material, type Mesh, type Node, type Part, quote } from "../../../plugin.ts";
import type { Facts } from "./facts.ts";
import { type Layer, resolveLayer } from "./layer.ts";
import { VOLUME_SHADER } from "./name.ts";
import { checkVolumeOptions, SLICE_PLANES, type VolumeOptions } from "./options.ts";
import { outlineOf, type Subject } from "./outline.ts";
import { CLAMPED, OVERLAY_TEXTURES } from "./shader.ts";

interface Style {
  keywords: string[];
  values: Layer["values"];
  subject: Subject;
}

const DEFAULT_STEP = 0.5;
/** The subject's right is -X. */
const ALONG_AXES = [-1, 1, 1];

/** What each mesh's outline was last made from, since making one takes longer than all the rest of a style. */
const outlined = new WeakMap<Mesh, { subject: string; overlay?: Facts }>();

function cutsOf(slice: VolumeOptions["slice"], { center, size }: Facts): Subject["cuts"] {
  return SLICE_PLANES.map((plane, axis) => {
    const position = typeof slice === "object" ? slice[plane] : (slice ?? plane) === plane ? 0.5 : undefined;
    return position === undefined ? null : center[axis] + ALONG_AXES[axis] * (position - 0.5) * size[axis];
  });
}

function uniformsOf(name: string, { values }: Layer): Layer["values"] {
  return Object.fromEntries(Object.entries(values).map(([member, value]) => [`${name}.${member}`, value]));
}

/** `overlay` is of the volume that `options.overlay` names. */
export function resolveStyle(options: VolumeOptions, facts: Facts, overlay?: Facts): Style {
  const { slice, mode = slice ? "slice" : "composite", shading = true, thickness } = options;
  const scan = resolveLayer(options, facts, { mode, thickness, isOverlay: false });
  const map = overlay && resolveLayer(options.overlay!, overlay, { mode, isOverlay: true });
  const cuts = mode === "slice" ? cutsOf(slice, facts) : [null, null, null];
  const isLabelled = map?.reading === "LABELS" || map?.reading === "STEPS";
  return {
    keywords: [
      ...{ composite: shading ? ["SHADED"] : [], mip: ["MIP"], slice: ["SLICE"] }[mode],
      `SCAN_${scan.reading}`,
      ...map ? ["HAS_OVERLAY", `OVERLAY_${map.reading}`] : [],
      ...options.labels ? ["SCAN_PICKED"] : [],
      ...options.overlay?.labels ? ["OVERLAY_PICKED"] : [],
      ...options.marks && facts.oriented ? ["MARKED"] : [],
    ],
    values: {
      ...uniformsOf("_ScanLayer", scan),
      ...map && uniformsOf("_OverlayLayer", map),
      _OverlayOpacity: options.overlay?.opacity ?? (mode === "composite" ? 1 : isLabelled ? 0.5 : 0.85),
      _Step: options.step ?? DEFAULT_STEP,
      _Cuts: cuts.map((cut) => cut ?? 0),
      _IsCut: cuts.map((cut) => Number(cut !== null)),
    },
    subject: { ...scan.filling, cuts, overlay: map?.filling },
  };
}

function volumeParts(node: Node): Part[] {
  return [...node.walk()].flatMap(({ parts }) => parts).filter(({ material }) =>
    material.shader.name === VOLUME_SHADER
  );
}

/** The materials of the volumes at or below a node. */
export function volumeMaterials(node: Node): Material[] {
  return volumeParts(node).map(({ material }) => material);
}

export const factsOf = (material: Material): Facts => material.extras as Facts;

function someVolumeParts(node: Node): Part[] {
  const parts = volumeParts(node);
  if (parts.length === 0) throw new BacklotError("INVALID_ARGUMENT", `${quote(node.name)} holds no volume`);
  return parts;
}

/** An overlay's facts, with the place that it has beside a scan. */
function aligned(overlay: Facts, scan: Facts): Facts {
  const refuse = (problem: string): never => {
    throw new BacklotError(
      "INVALID_INPUT",
      `${quote(overlay.name)} cannot be laid over ${quote(scan.name)}: ${problem}`,
    );
  };
  if (overlay.oriented !== scan.oriented) {
    if (overlay.grid.every((side, axis) => side === scan.grid[axis])) return { ...overlay, toScene: scan.toScene };
    refuse(`their grids differ, and ${quote((scan.oriented ? overlay : scan).name)} has neither sform nor qform`);
  }
  const isApart = (axis: number): boolean =>
    Math.abs(overlay.center[axis] - scan.center[axis]) >= (overlay.size[axis] + scan.size[axis]) / 2;
  return [0, 1, 2].some(isApart) ? refuse("their coordinates do not overlap. Register one to the other.") : overlay;
}

function stylePart({ mesh, material }: Part, options: VolumeOptions, map?: Material): void {
  const facts = factsOf(material);
  const overlay = map && aligned(factsOf(map), facts);
  const { keywords, values, subject } = resolveStyle(options, facts, overlay);
  for (const keyword of material.shader.data.keywords) {
    if (keywords.includes(keyword)) material.enableKeyword(keyword);
    else material.disableKeyword(keyword);
  }
  for (const [name, value] of Object.entries(values)) material.set(name, value);
  for (const [name, own] of Object.entries(OVERLAY_TEXTURES)) {
    material.setTexture(name, map?.getTexture(own) ?? null, CLAMPED);
  }

  const before = outlined.get(mesh);
  const now = { subject: JSON.stringify(subject), overlay: map && factsOf(map) };
  if (before?.subject === now.subject && before.overlay === now.overlay) return;
  mesh.update({ outline: outlineOf(facts, subject, overlay) });
  outlined.set(mesh, now);
}

/**
 * Sets how a loaded volume is drawn, or every volume below a node. Options that are left out return to their defaults.
 * It is cheap enough to call for each frame.
 *
 * ```ts
 * import { createRenderer } from "@backlot/backlot";
 *
 * await using renderer = await createRenderer();
 * const head = await renderer.load("head.nii.gz");
 * styleVolume(head, { transfer: "ct-bone" });
 * styleVolume(head, { slice: { axial: 0.6 }, window: [-160, 240] });
 *
 * const activation = await renderer.load("zstat.nii.gz");
 * styleVolume(head, { slice: "axial", marks: true, overlay: { volume: activation, threshold: 3.1 } });
 * ```
 */
export function styleVolume(model: Node, options: VolumeOptions = {}): void {
  checkVolumeOptions(options);
  const map = options.overlay && someVolumeParts(options.overlay.volume)[0].material;
  for (const part of someVolumeParts(model)) stylePart(part, options, map);
}
