// Reads OFF files, as the first release's manual showed.
import { type AssetParser, definePlugin } from "@backlot/backlot/plugin";
import { buildSurfaces, materialFor, NumberList, recentre, Scanner } from "@backlot/backlot/mesh-tools";

const parseOff: AssetParser = (bytes, context) => {
  const text = new Scanner(bytes);
  const next = () => (text.findWord(), text.coordinate());
  if (!text.findWord() || text.keyword() !== "off") text.fail('it does not start with "OFF"');
  const [vertexCount, faceCount] = [next(), next(), next()];

  const coordinates = new NumberList(Float64Array, context);
  while (coordinates.length < 3 * vertexCount) coordinates.push(next());
  const [indices, sizes] = [new NumberList(Uint32Array, context), new NumberList(Uint32Array, context)];
  for (; sizes.length < faceCount; text.skipLine()) {
    const start = indices.length;
    for (let left = next(); left > 0; left--) {
      const index = next();
      indices.push(index >= 0 && index < vertexCount ? index : text.fail(`there is no vertex ${index}`));
    }
    sizes.push(indices.length - start);
  }

  const { positions: values, origin } = recentre(coordinates.view(), context);
  const positions = { values, size: 3, indices: indices.view() };
  const pieces = buildSurfaces({ corners: { positions }, sizes: sizes.view() }, context);
  return {
    meshes: pieces.map(({ mesh }) => mesh),
    materials: pieces.map((piece) => materialFor(piece)),
    nodes: [{ position: origin, parts: pieces.map((_, index) => ({ mesh: index, material: index })) }],
  };
};

export default definePlugin(import.meta, () => ({ name: "off", load: (assets) => assets.format(".off", parseOff) }));
