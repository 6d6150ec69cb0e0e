// Damaged USD: text that uses most of what is read, a binary layer, and packages of each.
import { paint, placed, rigged, sampleCrate, shader, square, usda } from "../support/usd.ts";
import { zip } from "../support/zip.ts";
import { COMPANIONS, damageBytes, pick, type Random } from "./mutations.ts";

const SHAPE = `uniform token[] skel:blendShapes = ["lift"]
rel skel:blendShapeTargets = <Lift>
def BlendShape "Lift" { uniform int[] pointIndices = [1]; uniform vector3f[] offsets = [(0, 0, 4)] }`;
const WEIGHTS = 'uniform token[] blendShapes = ["lift"]; float[] blendShapeWeights.timeSamples = { 0: [0], 24: [1] }';
const MATERIAL = paint(
  ["diffuseColor", "normal", "roughness", "opacity"]
    .map((name, i) => `float inputs:${name}.connect = </Paint/Map.outputs:${i < 2 ? "rgb" : "r"}>\n`).join(""),
  shader(
    "Map",
    "UsdUVTexture",
    'asset inputs:file = @skin.png@; float4 inputs:bias = (0.1, 0, 0, 0); token inputs:wrapS = "black"; float2 inputs:st.connect = <../Move.outputs:result>',
  ) +
    shader("Move", "UsdTransform2d", "float inputs:rotation = 30; float2 inputs:scale = (2, 1)"),
);
const TEXT = usda(
  `${rigged(SHAPE, WEIGHTS)}${MATERIAL}
  class "Kind" { ${square("Part", 'def GeomSubset "Side" { int[] indices = [0]; rel material:binding = </Paint> }')} }
  def Xform "Copy" (references = </Kind> (offset = 2; scale = 3); variantSets = "v"; variants = { string v = "a" }) {
    ${placed(["float3", "rotateXYZ", "{ 0: (0, 0, 0), 9: (10, 20, 30) }"], ["float3", "scale", "(1, 2, 3)"])}
    variantSet "v" = { "a" { def Cone "Tip" { double radius = 0.5; float[] primvars:displayOpacity = [0.5] } } }
  }
  def Camera "Eye" { float focalLength = 35; float2 clippingRange = (0.1, 100) }
  def Points "Dust" { point3f[] points = [(0, 0, 0), (1, 2, 3)] }
  def PointInstancer "Row" { rel prototypes = </Copy/Part>; int[] protoIndices = [0]; point3f[] positions = [(3, 0, 0)] }`,
  'upAxis = "Z"; startTimeCode = 0; endTimeCode = 24; timeCodesPerSecond = 24',
);
const NUMBERS = ["0", "-1", "2", "7", "0.5", "65536", "1e-40", "1e30", "-1e39", "1e300", "nan", "inf"];

/** Mostly changes numbers and names and keeps the syntax, which gets further into a reader than changing bytes does. */
function text(random: Random): Uint8Array {
  if (random(4) === 0) return damageBytes(random, TEXT);
  let changed = TEXT;
  for (let edits = 1 + random(3); edits > 0; edits--) {
    const kind = pick(random, [
      /(?<![\w.])-?\d[\d.]*/g,
      /(?<![\w.])-?\d[\d.]*/g,
      /"[^"]*"/g,
      /<[^>]*>/g,
      /\[[^\]]+\]/g,
    ]);
    const found = [...changed.matchAll(kind)];
    const { 0: old, index } = pick(random, found);
    const word = /^[-\d]/.test(old) ? pick(random, NUMBERS) : pick(random, found)[0];
    changed = changed.slice(0, index) + word + changed.slice(index + old.length);
  }
  return new TextEncoder().encode(changed);
}

const binary = (random: Random): Uint8Array => damageBytes(random, sampleCrate(pick(random, [6, 8])));

function archive(random: Random): Uint8Array {
  const packed = (layer: Uint8Array | string): Uint8Array =>
    zip({ "a.usd": layer, "skin.png": COMPANIONS["skin.png"] });
  return random(2) ? damageBytes(random, packed(TEXT)) : packed(pick(random, [text, binary])(random));
}

export const USD_MUTATORS: Record<string, (random: Random) => Uint8Array> = { usda: text, usdc: binary, usdz: archive };
