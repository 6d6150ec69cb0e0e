// Pieces of Collada, as text.

export const source = (id, values, stride = 1) =>
  `<source id="${id}">${
    typeof values[0] === "string"
      ? `<Name_array>${values.join(" ")}</Name_array>`
      : `<float_array id="${id}-array">${values.join(" ")}</float_array>`
  }<technique_common><accessor source="#${id}-array" stride="${stride}"/></technique_common></source>`;

export const input = (semantic, id, offset = 0, set = 0) =>
  `<input semantic="${semantic}" source="#${id}" offset="${offset}" set="${set}"/>`;

/** By default one triangle. In `body`, "@" stands for the input of the vertices. */
export const geometry = (
  id = "shape",
  positions = [0, 0, 0, 1, 0, 0, 0, 1, 0],
  body = '<triangles material="skin">@<p>0 1 2</p></triangles>',
) =>
  `<library_geometries><geometry id="${id}"><mesh>${source(`${id}-xyz`, positions, 3)}
  <vertices id="${id}-vertices">${input("POSITION", `${id}-xyz`)}</vertices>
  ${body.replaceAll("@", input("VERTEX", `${id}-vertices`))}</mesh></geometry></library_geometries>`;

export const SHAPE = '<instance_geometry url="#shape"/>';

export const dressed = (bindings = "") =>
  `<instance_geometry url="#shape"><bind_material><technique_common>
  <instance_material symbol="skin" target="#paint">${bindings}</instance_material>
  </technique_common></bind_material></instance_geometry>`;

export const collada = (nodes, libraries = geometry(), asset = "") =>
  `<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset>${asset}</asset>${libraries}
<library_visual_scenes><visual_scene id="scene">${nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>`;

/** The material "paint". Its sampler "map" reads the picture at `path`. */
export const material = (shading, path = "skin.png") =>
  `<library_images><image id="picture"><init_from>${path}</init_from></image></library_images>
<library_effects><effect id="effect"><profile_COMMON>
<newparam sid="surface"><surface type="2D"><init_from>picture</init_from></surface></newparam>
<newparam sid="map"><sampler2D><source>surface</source><wrap_t>CLAMP</wrap_t></sampler2D></newparam>
<technique sid="common">${shading}</technique></profile_COMMON></effect></library_effects>
<library_materials><material id="paint" name="Paint"><instance_effect url="#effect"/></material></library_materials>`;

export const TEXTURED = '<lambert><diffuse><texture texture="map" texcoord="UV"/></diffuse></lambert>';

/** A square that fills the front camera's view, with texture coordinates. */
export const SQUARE = geometry(
  "shape",
  [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0],
  `${source("uv", [0, 0, 1, 0, 1, 1, 0, 1], 2)}
  <polylist material="skin">@${input("TEXCOORD", "uv")}<vcount>4</vcount><p>0 1 2 3</p></polylist>`,
);

/** `tangents` are the times and values of the handles into and out of each key. */
export function animation(id, target, times, values, kind = "LINEAR", tangents = []) {
  const sources = { INPUT: times, OUTPUT: values, INTERPOLATION: times.map(() => kind) };
  if (tangents.length > 0) [sources.IN_TANGENT, sources.OUT_TANGENT] = tangents;
  const each = (write) =>
    Object.entries(sources).map(([name, values]) => write(name, `${id}-${name}`, values)).join("");
  return `<library_animations><animation id="${id}">${each((_, id, values) => source(id, values))}
  <sampler id="${id}-sampler">${each((name, id) => input(name, id))}</sampler>
  <channel source="#${id}-sampler" target="${target}"/></animation></library_animations>`;
}

/** A matrix that moves, by rows. */
export const shift = (x, y, z) => [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z, 0, 0, 0, 1];

/**
 * The triangle, which a morph lifts along Z as its weight goes from 0 to 1 in a second. The skin moves it up by 1, and
 * gives the joint "arm", which was bound at (1, 0, 0), all of its second corner and a quarter of its third.
 */
export const RIG = `${geometry()}${geometry("lifted", [0, 0, 2, 1, 0, 0, 0, 1, 0])}<library_controllers>
<controller id="morph"><morph source="#shape">${source("targets", ["lifted"])}${source("blend", [0.25])}
<targets>${input("MORPH_TARGET", "targets")}${input("MORPH_WEIGHT", "blend")}</targets></morph></controller>
<controller id="rig"><skin source="#morph"><bind_shape_matrix>${shift(0, 1, 0).join(" ")}</bind_shape_matrix>
${source("names", ["hip", "arm"])}${source("binds", [...shift(0, 0, 0), ...shift(-1, 0, 0)], 16)}
${source("weights", [1, 0.75, 0.25])}<joints>${input("JOINT", "names")}${input("INV_BIND_MATRIX", "binds")}</joints>
<vertex_weights>${input("JOINT", "names")}${input("WEIGHT", "weights", 1)}<vcount>0 1 2</vcount><v>1 0 0 1 1 2</v>
</vertex_weights></skin></controller></library_controllers>${animation("lift", "blend(0)", [0, 1], [0, 1])}`;

export const RIGGED = `<node sid="arm"><translate>9 9 9</translate></node>
<node id="bones" sid="hip"><node id="elbow" sid="arm"><translate sid="move">1 0 4</translate></node></node>
<node><instance_controller url="#rig"><skeleton>#bones</skeleton></instance_controller></node>`;
