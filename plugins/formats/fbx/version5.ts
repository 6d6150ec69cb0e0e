// Before version 6, a model holds its own materials and skin and lists its children. This links them as later ones do.
import { type FbxDocument, FbxObject, nameOf } from "./document.ts";
import { child, childrenOf, type FbxRecord, numberFrom, textOf } from "./records.ts";

const record = (name: string, values: FbxRecord["values"], children: FbxRecord[] = []): FbxRecord => ({
  name,
  values,
  children,
});

const MATERIAL_PROPERTIES = {
  Diffuse: "diffusecolor",
  Specular: "specularcolor",
  Emissive: "emissivecolor",
  Shininess: "shininess",
  Alpha: "opacity",
};
const CHANNELS = { T: "lcl translation", R: "lcl rotation", S: "lcl scaling" };

function materialOf(source: FbxRecord): FbxObject {
  const material = new FbxObject("Material", nameOf(source.values[0]), "", source);
  for (const [old, property] of Object.entries(MATERIAL_PROPERTIES)) {
    const values = child(source, old)?.values;
    if (values) material.own.set(property, values);
  }
  return material;
}

/** The mesh's attributes, as the layers that later versions have. */
function layersOf(source: FbxRecord): FbxRecord[] {
  const layer = (name: string, mapping: string, arrays: Record<string, FbxRecord | undefined>): FbxRecord =>
    record(name, [0], [
      record("MappingInformationType", [mapping]),
      ...Object.entries(arrays).map(([name, array]) => record(name, array?.values ?? [])),
    ]);
  const uvs = child(source, "GeometryUVInfo");
  const normals = child(source, "Normals");
  const isPerPoint = normals?.values.length === child(source, "Vertices")?.values.length;
  const uvMapping = textOf(uvs, "MappingInformationType").replace("ByPolygon", "ByPolygonVertex");
  return [
    layer("LayerElementNormal", isPerPoint ? "ByVertex" : "ByPolygonVertex", { Normals: normals }),
    layer("LayerElementUV", uvMapping, { UV: child(uvs, "TextureUV"), UVIndex: child(uvs, "TextureUVVerticeIndex") }),
    layer("LayerElementMaterial", textOf(source, "MaterialAssignation"), { Materials: child(source, "Materials") }),
  ];
}

/** A model has no pose but the defaults of its channels. */
function poseFrom(model: FbxObject, animated: FbxRecord | undefined): void {
  const transform = childrenOf(animated, "Channel").find(({ values }) => values[0] === "Transform");
  for (const channel of childrenOf(transform, "Channel")) {
    const property = CHANNELS[channel.values[0] as keyof typeof CHANNELS];
    const defaults = childrenOf(channel, "Channel").map((axis) => numberFrom(child(axis, "Default")?.values[0]));
    if (typeof property === "string") model.own.set(property, defaults);
  }
}

export function addVersion5Objects({ root, objects }: FbxDocument): void {
  const models = new Map(
    childrenOf(root, "Model").map((source) => {
      const name = nameOf(source.values[0]);
      const whole = record("Model", [], [...source.children, ...layersOf(source)]);
      return [name, new FbxObject("Model", name, child(source, "Vertices") ? "Mesh" : "Null", whole)];
    }),
  );
  const take = child(child(root, "Takes"), "Take");
  const animated = new Map(childrenOf(take, "Model").map((model) => [nameOf(model.values[0]), model]));
  for (const [name, model] of models) {
    objects.push(model);
    poseFrom(model, animated.get(name) ?? model.record);
    for (const name of child(model.record, "Children")?.values ?? []) {
      if (models.has(nameOf(name))) model.link(models.get(nameOf(name))!);
    }
    for (const material of childrenOf(model.record, "Material")) model.link(materialOf(material));
    const skin = new FbxObject("Deformer", name, "Skin", record("Deformer", []));
    for (const link of childrenOf(model.record, "Link")) {
      const cluster = new FbxObject("Deformer", "", "Cluster", link);
      const bone = models.get(nameOf(link.values[0]));
      if (bone) cluster.link(bone);
      skin.link(cluster);
    }
    if (skin.inputs.length > 0) model.link(skin);
  }
}
