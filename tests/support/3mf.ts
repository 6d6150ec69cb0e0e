import { zip } from "./zip.ts";

const tag = (name, attributes) => `<${name} ${attributes}/>`;

/** A mesh of corners and of triangles, each three indices and any further attributes. */
export function mesh(corners, triangles) {
  const vertices = corners.map(([x, y, z]) => tag("vertex", `x="${x}" y="${y}" z="${z}"`));
  const faces = triangles.map(([a, b, c, more = ""]) => tag("triangle", `v1="${a}" v2="${b}" v3="${c}" ${more}`));
  return `<mesh><vertices>${vertices.join("\n")}</vertices><triangles>${faces.join("\n")}</triangles></mesh>`;
}

/** A square from -1 to 1 that faces the front of a printer. */
export const wall = (first = "", second = first) =>
  mesh([[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1]], [[0, 1, 2, first], [0, 2, 3, second]]);

export const model = (resources, build = '<item objectid="1"/>', unit = "meter") =>
  `<?xml version="1.0" encoding="UTF-8"?>
<model unit="${unit}" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<resources>${resources}</resources><build>${build}</build></model>`;

export const threeMf = (root, others = {}) =>
  zip({
    "_rels/.rels": `<Relationships>${
      tag("Relationship", 'Target="/3D/main.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"')
    }</Relationships>`,
    "3D/main.model": root,
    ...others,
  });
