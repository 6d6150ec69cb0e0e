// A file's animations. Each gives any property of any object as a signal.
import { invalid, quat, quote } from "../../../plugin.ts";
import { type Baker, combine, constant, type Signal, type Span, spanOf } from "../mesh_tools/kit.ts";
import { extrapolated, readCurve, readOldCurve } from "./curves.ts";
import { type FbxDocument, type FbxObject, nameOf } from "./document.ts";
import { child, childrenOf, type FbxRecord, numbersOf } from "./records.ts";
import { fromEuler, times, toEuler } from "./rotations.ts";

/** Each number of a property, where it is animated. */
type Channel = (Signal | undefined)[];

interface Layer {
  /** By object and property. */
  channels: Map<FbxObject, Map<string, Channel>>;
  /** How it combines with the layers below. Without it, it replaces them. */
  settings?: FbxObject;
}

const OLD_PROPERTIES = new Map([["T", "Lcl Translation"], ["R", "Lcl Rotation"], ["S", "Lcl Scaling"]]);
const ADDITIVE = 0;
const MOST_LAYERS = 256;
/** The effort of setting up a channel, beside that of evaluating a curve once. */
const CHANNEL_EFFORT = 10;

const signedPower = (value: number, power: number): number => Math.sign(value) * Math.abs(value) ** power;

/** Lays one layer's values over those below it. */
function blend(settings: FbxObject, object: FbxObject, property: string): Parameters<typeof combine>[1] {
  const isAdditive = settings.number("BlendMode", ADDITIVE) === ADDITIVE;
  const turns = property === "Lcl Rotation" && settings.number("RotationAccumulationMode", 0) === 0;
  const multiplies = property === "Lcl Scaling" && settings.number("ScaleAccumulationMode", 0) === 0;
  const order = object.number("RotationOrder", 0);
  return (below, above, [percent]) => {
    const weight = percent / 100;
    const kept = isAdditive ? 1 : 1 - percent / 100;
    if (multiplies) return below.map((value, i) => signedPower(value, kept) * signedPower(above[i], weight));
    if (!turns) return below.map((value, i) => kept * value + weight * above[i]);
    const from = fromEuler(below, order);
    const to = fromEuler(above, order);
    return toEuler(quat.slerp([], from, isAdditive ? times(from, to) : to, weight) as number[], order);
  };
}

export class Take {
  /** The channels that have been asked for. */
  readonly #used = new Set<Channel>();

  constructor(readonly name: string, readonly span: Span, readonly layers: Layer[]) {}

  signal(object: FbxObject, property: string, usual: readonly number[]): Signal {
    let result = constant(object.numbers(property, usual));
    for (const [index, { channels, settings }] of this.layers.entries()) {
      const channel = channels.get(object)?.get(property);
      if (!channel) continue;
      this.#used.add(channel);
      const resting = object.numbers(property, usual);
      const own = combine(
        resting.map((value, i) => channel[i] ?? constant([value])),
        (...axes) => axes.map(([v]) => v),
      );
      if (index === 0 || !settings) result = own;
      else {
        const weight = this.layers[0].channels.get(settings)?.get("Weight")?.[0] ??
          channels.get(settings)?.get("Weight")?.[0] ?? constant(settings.numbers("Weight", [100]));
        result = combine([result, own, weight], blend(settings, object, property));
      }
    }
    return result;
  }

  /** The kinds of object with a property that changes and that nothing has asked for. */
  ignored(): string[] {
    return this.layers.flatMap(({ channels }) => [...channels]).flatMap(([{ kind }, properties]) =>
      [...properties.values()].some((channel) => !this.#used.has(channel) && channel.some((axis) => axis?.keys.length))
        ? kind
        : []
    );
  }
}

/** The file as it is with no animation. */
export const restTake = (): Take => new Take("", { start: 0, end: 0 }, []);

function ticksPerSecond({ root, version }: FbxDocument): number {
  const header = child(root, "FBXHeaderExtension");
  const [definition] = numbersOf(child(header, "OtherFlags"), "TCDefinition");
  const isDefined = definition !== undefined && numbersOf(header, "FBXHeaderVersion")[0] >= 1004;
  return (isDefined ? definition === 127 : version < 8000) ? 46_186_158_000 : 141_120_000;
}

/** The span that a take states, or else that of its keys. */
function spanFrom([start, end]: ArrayLike<number> & Iterable<number>, ticks: number, curves: () => Channel): Span {
  if (end > start && Number.isFinite(Math.fround(end - start))) return { start: start / ticks, end: end / ticks };
  return spanOf(curves().flatMap((curve) => curve?.keys ?? []));
}

function put({ channels }: Layer, object: FbxObject, property: string, channel: Channel): void {
  channels.getOrInsertComputed(object, () => new Map()).set(property, channel);
}

function readStacks(document: FbxDocument, baker: Baker): Take[] {
  const ticks = ticksPerSecond(document);
  const curves = new Map<FbxObject, Signal | undefined>();
  const curveOf = (object: FbxObject): Signal | undefined =>
    curves.getOrInsertComputed(object, () => readCurve(object.record, ticks));
  const curvesOn = (node: FbxObject): FbxObject["inputs"] => {
    baker.spend(CHANNEL_EFFORT * (node.inputs.length + node.outputs.length));
    return node.inputs.filter(({ object }) => object.kind === "AnimationCurve");
  };

  function readLayer(settings: FbxObject, span: Span): Layer {
    const layer = { settings, channels: new Map() };
    for (const node of settings.linked("AnimationCurveNode")) {
      const channel: Channel = ["d|X", "d|Y", "d|Z"].map((axis) => node.get(axis) && constant(node.numbers(axis, [0])));
      for (const { object, property } of curvesOn(node)) {
        const axis = Math.max(0, ["d|X", "d|Y", "d|Z"].indexOf(property));
        const curve = curveOf(object);
        if (curve) channel[axis] = extrapolated(curve, object.record, span, (effort) => baker.spend(effort));
      }
      for (const { object, property } of node.outputs) if (property) put(layer, object, property, channel);
    }
    return layer;
  }
  return document.objects.filter(({ kind }) => kind === "AnimationStack").map((stack) => {
    const all = stack.linked("AnimationLayer").filter((layer) => !layer.number("Mute", 0));
    if (all.length > MOST_LAYERS) invalid(`animation ${quote(stack.name)} has more than ${MOST_LAYERS} layers`);
    for (const layer of all) baker.spend(layer.inputs.length);
    const stated = [stack.number("LocalStart", 0), stack.number("LocalStop", 0)];
    const span = spanFrom(
      stated,
      ticks,
      () =>
        all.flatMap((layer) => layer.linked("AnimationCurveNode")).flatMap(curvesOn).map(({ object }) =>
          curveOf(object)
        ),
    );
    return new Take(stack.name, span, all.map((layer) => readLayer(layer, span)));
  });
}

function readOldTakes(document: FbxDocument, baker: Baker): Take[] {
  const ticks = ticksPerSecond(document);
  const objects = new Map(document.objects.map((object) => [`${object.kind} ${object.name}`, object]));
  return childrenOf(child(document.root, "Takes"), "Take").map((take) => {
    const found: [object: FbxObject, property: string, axes: FbxRecord[]][] = [];
    for (const animated of take.children) {
      const object = objects.get(`${animated.name} ${nameOf(animated.values[0])}`);
      for (const channel of object ? childrenOf(animated, "Channel") : []) {
        const isTransform = channel.values[0] === "Transform";
        for (const part of isTransform ? childrenOf(channel, "Channel") : [channel]) {
          const name = String(part.values[0]).replace(" (Shape)", "");
          const axes = childrenOf(part, "Channel");
          found.push([object!, isTransform && OLD_PROPERTIES.get(name) || name, axes.length > 0 ? axes : [part]]);
        }
      }
    }
    const curves = new Map(
      found.flatMap(([, , axes]) => axes).map((axis) => [axis, readOldCurve(axis, document.version, ticks)]),
    );
    const span = spanFrom(numbersOf(take, "LocalTime"), ticks, () => [...curves.values()]);
    const layer = { channels: new Map() };
    for (const [object, property, axes] of found) {
      const channel = axes.map((axis) => {
        const curve = curves.get(axis);
        const [usual] = numbersOf(axis, "Default");
        if (curve) return extrapolated(curve, axis, span, (effort) => baker.spend(effort));
        return Number.isFinite(Math.fround(usual)) ? constant([usual]) : undefined;
      });
      put(layer, object, property, channel);
    }
    return new Take(nameOf(take.values[0]), span, [layer]);
  });
}

export const readTakes = (document: FbxDocument, baker: Baker): Take[] =>
  (document.version < 7000 ? readOldTakes : readStacks)(document, baker);
