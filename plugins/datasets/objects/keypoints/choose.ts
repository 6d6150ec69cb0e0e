// Finds the keypoints of each of a scene's objects.
import { fits, invalid, matching, type Node, quote, type Shot, transformPoint } from "../../../../plugin.ts";
import { shapeOf, turnWithin } from "../labels/shape.ts";
import { labelsOf, nameOf } from "../objects.ts";
import { type Anchor, type Figure, figures } from "./figures.ts";
import type { Wish, Wishes } from "./wishes.ts";

/** COCO's readers keep every object's keypoints in full. */
const MOST = 1024;
/** Between corners whose numbers differ in one bit. */
const BOX_EDGES = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => {
  const others = [1, 2, 4].map((bit) => corner | bit).filter((other) => other !== corner);
  return others.map((other): [string, string] => [`corner${corner}`, `corner${other}`]);
});

/** A robot's, or a skin's. An object that is one link has the joint that moves it. */
function jointsOf(object: Node): Node[] {
  const skinned = new Set(object.walk().flatMap(({ skin }) => skin?.joints ?? []));
  const moving = object.extras?.ofLink ? [object.parent!.parent!] : [];
  return [...new Set([...moving, ...object.walk(), ...skinned])].filter((node) =>
    node.extras?.joint || skinned.has(node)
  );
}

function anchorsOf(object: Node, wish: Wish): [name: string, anchor: Anchor][] {
  if ("point" in wish) return [[wish.name, transformPoint(wish.point, turnWithin(object))]];
  if ("nodes" in wish) {
    const nodes = object.walk().filter((node) => nameOf(node) !== "" && fits(nameOf(node), wish.nodes)).toArray();
    return wish.name ? nodes.slice(0, 1).map((node) => [wish.name!, node]) : nodes.map((node) => [nameOf(node), node]);
  }
  if (wish.every === "joints") return jointsOf(object).map((node, index) => [node.name || `joint${index}`, node]);
  const { box } = shapeOf(object);
  const corners = Array.from({ length: 8 }, (_, corner): [string, Anchor] => {
    const along = (axis: number): number => (corner >> axis & 1 ? box.max : box.min)[axis];
    return [`corner${corner}`, [along(0), along(1), along(2)]];
  });
  return box.isEmpty ? [] : [...corners, ["center", box.center]];
}

/** Each node is joined to the nearest above it that is a keypoint too. */
function bonesAmong(anchors: Map<string, Anchor>): [string, string][] {
  const names = new Map([...anchors].map(([name, anchor]) => [anchor, name]));
  return [...anchors].flatMap(([name, anchor]): [string, string][] => {
    let above = "parent" in anchor ? anchor.parent : undefined;
    while (above && !names.has(above)) above = above.parent;
    return above ? [[names.get(above)!, name]] : [];
  });
}

export function chooseKeypoints({ scene, use }: Shot, { points, bones }: Wishes): void {
  const { classes, objects } = labelsOf(scene);
  const figure: Figure = { anchors: new Map(), classes: new Map() };
  const met = new Set<Wish>();
  for (const wish of points) matching("class", classes, wish.classes);

  for (const { id: classId, name: label } of classes) {
    const names = new Set<string>();
    const stated = bones.filter(({ classes }) => fits(label, classes)).map(({ ends }) => ends);
    const pairs = [...stated];
    for (const { node } of objects.filter((object) => object.classId === classId)) {
      const anchors = new Map<string, Anchor>();
      for (const wish of points.filter(({ classes }) => fits(label, classes))) {
        for (const [name, anchor] of anchorsOf(node, wish)) {
          anchors.getOrInsert(name, anchor);
          names.add(name);
          met.add(wish);
        }
      }
      figure.anchors.set(node, anchors);
      if (stated.length === 0) pairs.push(...bonesAmong(anchors), ...BOX_EDGES);
    }
    if (names.size > MOST) invalid(`the class ${quote(label)} has ${names.size} keypoints; the limit is ${MOST}`);
    const order = [...names];
    const edges = pairs.map((ends) => ends.map((name) => order.indexOf(name))).filter((ends) => !ends.includes(-1));
    figure.classes.set(classId, {
      names: order,
      skeleton: [...new Map(edges.map((ends) => [`${ends}`, ends])).values()],
    });
  }

  for (const wish of points.filter((wish) => !met.has(wish))) {
    if ("every" in wish) invalid(`\`keypoints\`: none of its objects has ${wish.every}`);
    if (!("nodes" in wish)) continue;
    matching("node", scene.walk().drop(1).map((node) => ({ name: nameOf(node) })).toArray(), wish.nodes);
    invalid(`\`keypoints\`: the node ${quote(wish.nodes)} is part of no such object`);
  }
  figures.set(scene, figure);
  use({ [Symbol.dispose]: () => figures.delete(scene) });
}
