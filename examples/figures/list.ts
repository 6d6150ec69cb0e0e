// The manual's figures, each of which is one job.
import { fileURLToPath } from "node:url";
import type { AllOptions } from "@backlot/backlot";
import { phantom } from "./phantom.ts";

/** Pictures side by side. */
export interface Figure {
  input: string | Uint8Array<ArrayBuffer>;
  /** What all of its tiles have in common. */
  options?: AllOptions;
  /** What each tile adds, by its label. One that gives several pictures has a tile for each, numbered from 0. */
  tiles: Record<string, AllOptions>;
}

const pathOf = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** A tile for each value of one flag. */
const each = (flag: string, values: string[]): Figure["tiles"] =>
  Object.fromEntries(values.map((value) => [`--${flag} ${value}`, { [flag]: flag === "pass" ? [value] : value }]));

const LAMP = pathOf("../lamp.glb");
const BLUE = ["*.color=#8fa6c0", "*.roughness=0.8"];
const NIGHT = "#10151c";
const root = pathOf("..");

export const FIGURES: Record<string, Figure> = {
  shadow: {
    input: pathOf("part.json"),
    options: { set: BLUE, margin: 0.1 },
    tiles: { "default": {}, "--occlusion": { occlusion: true }, "--shadow": { shadow: true } },
  },
  edges: {
    input: pathOf("part.json"),
    options: { set: BLUE },
    tiles: { "default": {}, "--edges": { edges: true }, "--edges 3": { edges: 3 } },
  },
  technical: {
    input: LAMP,
    tiles: {
      "--title": { title: "Desk lamp", frameArea: [0.1, 0.05, 0.9, 0.82] },
      "--explode 1": { explode: 1 },
      "--section front": { section: "front" },
      "--dimensions cm": { dimensions: "cm" },
    },
  },
  bloom: {
    input: LAMP,
    options: {
      background: NIGHT,
      env: "dramatic",
      azimuth: 60,
      elevation: -10,
      margin: 0.12,
      set: ["bulb.emissionStrength=30", "brass.emissive=#f82", "brass.emissionStrength=5"],
    },
    tiles: { "default": {}, "--bloom": { bloom: true }, "--bloom 2": { bloom: 2 } },
  },
  studios: {
    input: pathOf("balls.json"),
    options: { background: "#3b4a5a" },
    tiles: each("env", ["studio", "bright", "soft", "dramatic", "jewellery"]),
  },
  tonemap: {
    input: pathOf("balls.json"),
    options: { background: "#3b4a5a", exposure: 3 },
    tiles: each("tonemap", ["neutral", "aces", "agx", "none"]),
  },
  angles: { input: LAMP, tiles: each("angle", ["hero", "front", "right", "back", "top"]) },
  camera: {
    input: pathOf("part.json"),
    options: { set: BLUE, edges: true },
    tiles: {
      "default": {},
      "--azimuth -30": { azimuth: -30 },
      "--elevation 60": { elevation: 60 },
      "--fov 80": { fov: 80 },
      "--orthographic": { orthographic: true },
    },
  },
  lenses: {
    input: pathOf("room.json"),
    options: { root, eye: [0, 1, 0], target: [0, 1, -1] },
    tiles: {
      "--fov 100": { fov: 100 },
      "--distortion=-0.28,0.07": { fov: 100, distortion: [-0.28, 0.07] },
      "--lens fisheye": { lens: "fisheye", fov: 190 },
      "--lens equirectangular": { lens: "equirectangular" },
    },
  },
  engines: {
    input: pathOf("glass.json"),
    options: { eye: [0, 0.18, 0.38], target: [0, 0.05, -0.05], background: "env" },
    tiles: {
      "--engine raster": {},
      "--engine path": { engine: "path" },
      "--f-stop 2 --focus 0.38": { engine: "path", fStop: 2, focus: 0.38 },
    },
  },
  surroundings: {
    input: LAMP,
    options: { shadow: true },
    tiles: {
      "--reflection": { reflection: true, background: "white" },
      "--background radial-…": { reflection: true, background: "radial-gradient(#667, #112)" },
      "--stage plinth": { stage: "plinth" },
    },
  },
  materials: {
    input: new TextEncoder().encode(JSON.stringify({ backlot: "scene", objects: [{ type: "sphere", radius: 0.03 }] })),
    options: { shadow: true, occlusion: false },
    tiles: Object.fromEntries(
      ["gold", "steel", "glass", "rubber", "fabric"].map((name) => [name, { set: [`*.preset=${name}`] }]),
    ),
  },
  edits: {
    input: LAMP,
    options: { margin: 0.12 },
    tiles: {
      "default": {},
      "--set enamel.color=#a22": { set: ["enamel.color=#a22"] },
      "--hide base --hide foot": { hide: ["base", "foot"] },
      "--stage plinth.json": { stage: pathOf("plinth.json") },
    },
  },
  passes: {
    input: LAMP,
    options: { background: "black" },
    tiles: each("pass", ["color", "albedo", "depth", "normal", "id"]),
  },
  views: { input: LAMP, tiles: { view: { views: 5 } } },
  scatter: { input: pathOf("clutter.json"), options: { root }, tiles: { frame: { frames: 4 } } },
  objects: { input: pathOf("clutter.json"), options: { root }, tiles: each("pass", ["color", "object", "class"]) },
  volumes: {
    input: phantom(),
    options: { background: "black" },
    tiles: {
      "default": {},
      "--transfer ct-bone": { transfer: "ct-bone" },
      "--volume-mode mip": { volumeMode: "mip" },
      "--slice axial=0.55": { slice: { axial: 0.55 }, window: [-160, 240] },
    },
  },
};
