import {
  box,
  Camera,
  Instances,
  Light,
  Material,
  Mesh,
  Node,
  quad,
  Shader,
  sphere,
  Standard,
  Texture,
  Unlit,
} from "../../mod.ts";
import { assert, assertNear, assertSamePicture, evenLight, frontCamera, pixel, renderTest } from "../support/mod.ts";
import { matte, permutations, plainShader, quadrantPixels, sceneOf, unlit, wall } from "./support.ts";

const AMBER = [0.9, 0.6, 0.3];
const BLUE = [0.5, 0.7, 1];
const GREEN = [0.6, 0.9, 0.5];
const product = (...tints) => [0, 1, 2].map((channel) => tints.reduce((all, tint) => all * tint[channel], 1));

/** It reflects nothing, so all that it does is tint. */
const glass = (color, options = {}) =>
  new Material(Standard, { _Color: color, _Transmission: 1, _Smoothness: 1, _Specular: 0, ...options });
const pane = (material, z, options = {}) => new Node({ mesh: quad(), material, position: [0, 0, z], ...options });
const ball = (material, options = {}) => new Node({ mesh: sphere(), material, ...options });

const floats = (value) => Texture.fromPixels({ width: 2, height: 2, data: new Float32Array(16).fill(value) });

/** Squares in one mesh, each as two triangles that share no vertex. */
const squares = (...places) =>
  new Mesh({
    positions: places.flatMap(([x, z]) =>
      [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].flatMap(([u, v]) => [x + u - 0.5, v - 0.5, z])
    ),
  });

const draw = (renderer, nodes, camera = frontCamera()) =>
  renderer.render(sceneOf(nodes, { background: "white" }), camera, { passes: ["color", "light"] });
const assertTint = (frame, expected, x = 32, y = 32) => assertNear(pixel(frame, x, y, "light"), expected, 0.005);

renderTest("tints multiply through glass behind glass, in any order of adding", async (renderer) => {
  let first;
  // Two of the panes are in the same place.
  for (const order of permutations([[AMBER, 1], [BLUE, 0], [GREEN, 0]])) {
    const frame = await draw(renderer, order.map(([color, z]) => pane(glass(color), z)));
    assertTint(frame, product(AMBER, BLUE, GREEN));
    assertSamePicture(frame, first ??= frame);
  }
});

renderTest("nested and crossing glass each tint once, from every side", async (renderer) => {
  const nodes = [
    ball(glass(AMBER, { doubleSided: true }), { scale: 0.8 }),
    ball(glass(BLUE, { doubleSided: true }), { scale: 1.6 }),
    new Node({ mesh: box(), material: glass(GREEN), scale: [3, 0.2, 0.2] }),
  ];
  for (const degrees of [0, 50, 90, 200]) {
    const position = [5 * Math.sin(degrees * Math.PI / 180), 0, 5 * Math.cos(degrees * Math.PI / 180)];
    const frame = await draw(renderer, nodes, new Camera({ fov: 22, position, target: [0, 0, 0] }));
    assertTint(frame, product(AMBER, BLUE, GREEN));
    assertTint(frame, product(AMBER, BLUE), 32, 24);
    assertTint(frame, BLUE, 32, 12);
  }
});

renderTest("instances, the parts of a node and the pieces of a mesh are each a layer", async (renderer) => {
  const instances = new Instances(2, (z) => ({ position: [0, 0, z] }));
  const material = glass(AMBER);
  const nodes = [
    new Node({ mesh: quad(), material, instances }),
    Object.assign(new Node(), { parts: [0, 1].map((z) => ({ mesh: squares([0, z]), material })) }),
    new Node({ mesh: squares([0, 0], [0, 1]), material }),
  ];
  for (const node of nodes) assertTint(await draw(renderer, [node]), product(AMBER, AMBER));
});

renderTest("the pieces of a large mesh are told apart in every instance", async (renderer) => {
  const strips = 3000;
  const positions = [0, 0.5].flatMap((z) =>
    Array.from({ length: strips + 1 }, (_, i) => [2 * i / strips - 1, -1, z, 2 * i / strips - 1, 1, z]).flat()
  );
  const indices = [0, 2 * strips + 2].flatMap((first) =>
    Array.from({ length: strips }, (_, i) => [0, 2, 1, 1, 2, 3].map((corner) => first + 2 * i + corner)).flat()
  );
  const instances = new Instances(2, (z) => ({ position: [0, 0, z] }));
  const frame = await draw(renderer, [
    new Node({ mesh: new Mesh({ positions, indices }), material: glass(AMBER), instances }),
  ]);
  for (const x of [2, 20, 40, 61]) assertTint(frame, product(AMBER, AMBER, AMBER, AMBER), x);
}, { longAsGpu: true });

renderTest("a blended surface is tinted by the glass in front of it, and by none behind", async (renderer) => {
  const paint = [0.2, 0.4, 0.1];
  const over = (behind) => behind.map((value, channel) => (value + paint[channel]) / 2);
  for (
    const [z, expected] of [
      [1.5, product(AMBER, over(product(BLUE, GREEN)))],
      [0.5, product(AMBER, BLUE, over(GREEN))],
      [-1, product(AMBER, BLUE, GREEN, over([1, 1, 1]))],
    ]
  ) {
    const panes = [GREEN, BLUE, AMBER].map((color, z) => pane(glass(color), z));
    assertTint(await draw(renderer, [...panes, pane(unlit([...paint, 0.5], { mode: "Fade" }), z)]), expected);
  }
});

renderTest("glass that fades tints by its alpha, in front of glass and behind it", async (renderer) => {
  for (const z of [1, -1]) {
    const frame = await draw(renderer, [pane(glass([...AMBER, 0.25], { mode: "Fade" }), z), pane(glass(BLUE), 0)]);
    assertTint(frame, product(BLUE, AMBER.map((value) => 0.75 + 0.25 * value)));
  }
});

renderTest("an opaque thing between two panes hides the far one", async (renderer) => {
  assertTint(
    await draw(renderer, [pane(glass(AMBER), 1), pane(unlit(GREEN), 0), pane(glass(BLUE), -1)]),
    product(AMBER, GREEN),
  );
});

renderTest("a light's shadow shows through layers of glass", async (renderer) => {
  const sun = new Light("directional", {
    position: [1, 0, 1],
    target: [0, 0, 0],
    intensity: Math.PI * Math.SQRT2,
    shadow: { resolution: 256 },
  });
  const caster = pane(matte(), 0, { position: [0.8, 0, 0.5], scale: 0.4 });
  const panes = [AMBER, BLUE].map((color, z) => wall(glass(color), { position: [0, 0, 1 + z] }));
  const frame = await draw(renderer, [wall(matte()), caster, sun, ...panes]);
  assertTint(frame, product(AMBER, BLUE), 16);
  assertTint(frame, [0, 0, 0], 41);
});

renderTest("rough glass blurs the glass behind it", async (renderer) => {
  const behind = pane(glass(BLUE), 0, { scale: 2, position: [1, 0, 0] });
  const redNearEdge = async (_Smoothness) => {
    const frame = await draw(renderer, [behind, wall(glass("white", { _Smoothness }), { position: [0, 0, 1] })]);
    return [4, 30, 33, 60].map((x) => pixel(frame, x, 32, "light")[0]);
  };
  assertNear(await redNearEdge(1), [1, 1, 0.5, 0.5], 0.005);
  const [left, outside, inside, right] = await redNearEdge(0.2);
  assertNear([left, right, outside + inside], [1, 0.5, 1.5], 0.02);
  assert.ok(outside < 0.9 && inside > 0.6, `${outside} and ${inside}`);
});

renderTest("a lens that is partly behind other glass does not see itself", async (renderer) => {
  const lens = ball(glass(AMBER, { _Thickness: 1 }), { scale: 1.8 });
  const frame = await draw(renderer, [lens, pane(glass(BLUE), 2, { scale: [1, 2, 1] })]);
  for (const x of [6, 10, 14, 50, 56]) assertTint(frame, AMBER, x);
  assertTint(frame, product(AMBER, BLUE));
});

renderTest("on a transparent background, layers of glass tint a white page", async (renderer) => {
  const onWhite = async (...colors) => {
    const scene = sceneOf(colors.map((color, z) => pane(glass(color), z)));
    const [red, green, blue, alpha] = pixel(
      await renderer.render(scene, frontCamera(), { passes: ["light"] }),
      32,
      32,
      "light",
    );
    return [red, green, blue].map((value) => value * alpha + 1 - alpha);
  };
  assertNear(await onWhite("white", "white", AMBER), await onWhite(AMBER), 0.005);
  // Glass keeps a fifth of what it would let through, once however many layers there are.
  const tint = product(AMBER, BLUE);
  assertNear(await onWhite(tint, "white"), tint.map((value) => value - 0.2 * Math.min(...tint)), 0.005);
  assertNear(await onWhite(AMBER, BLUE), tint, 0.2 * Math.min(...tint));
});

renderTest("a piece looks the same once other glass overlaps, and no frame leaves a trace", async (renderer) => {
  const shiny = { _Specular: 1, _Thickness: 0.3, doubleSided: true };
  const far = ball(glass(BLUE, shiny), { position: [0.6, 0.6, -2], scale: 0.5 });
  const scene = sceneOf([ball(glass(AMBER, shiny)), far], { environment: evenLight(), background: "gray" });
  const apart = await renderer.render(scene, frontCamera());
  scene.add(ball(glass(GREEN), { position: [0.6, 0.6, -3], scale: 0.1 }));
  const layered = await renderer.render(scene, frontCamera());
  assertNear(layered.color.subarray(4 * 64 * 22), apart.color.subarray(4 * 64 * 22), 1);
  scene.children.at(-1).visible = false;
  assertSamePicture(await renderer.render(scene, frontCamera()), apart);
});

renderTest("glass in one layer is drawn once, and hundreds of layers a bounded number of times", async (renderer) => {
  const cost = async (nodes) => {
    await renderer.render(sceneOf([...nodes, pane(unlit("red"), -1)]), frontCamera());
    const { passes, draws, instances, compiles } = renderer.stats.lastFrame;
    return { refracts: passes.includes("refraction"), draws, instances, compiles };
  };
  const material = glass(AMBER);
  const mesh = quad();
  const at = (x, z) => new Node({ mesh, material, position: [x, 0, z], scale: 0.5 });
  assert.deepEqual(await cost([]), { refracts: false, draws: 1, instances: 1, compiles: 2 });
  assert.deepEqual(await cost([at(0, 0)]), { refracts: true, draws: 3, instances: 3, compiles: 2 });
  assert.deepEqual(await cost([at(0, 0), at(0.5, 1)]), { refracts: true, draws: 3, instances: 4, compiles: 0 });
  // A box's faces share no vertices, and its far side lies behind its near one.
  for (const mesh of [box(), squares([-0.6, 0], [0.6, 1])]) {
    assert.equal((await cost([new Node({ mesh, material: glass(AMBER, { doubleSided: true }) })])).draws, 3);
  }
  // Glass that overlaps nothing is found in the first layer, and drawn in no other.
  const pair = await cost([at(0, 0), at(0, 1)]);
  assert.equal((await cost([at(0, 0), at(0, 1), at(0.7, 0)])).instances, pair.instances + 2);
  const stack = (count) => Array.from({ length: count }, (_, i) => Object.assign(at(0, i / count), { scale: 0.07 }));
  assert.equal((await cost(stack(300))).draws, (await cost(stack(8))).draws);
  assertTint(await draw(renderer, stack(300)), AMBER.map((value) => value ** 8));
}, { longAsGpu: true });

renderTest("glass shows all that it would if the whole picture behind it were drawn", async (renderer) => {
  // Nothing is known of a shader with another name, so nothing is left out for it.
  const Unknown = new Shader({ ...Standard.data, name: "Unknown" });
  const squares = new Material(Unlit).setTexture("_MainTex", Texture.fromPixels(quadrantPixels(8)), { tiling: [9, 9] });
  const cases = [
    [{ _Thickness: 3, _Ior: 2.4 }, { scale: 0.3 }],
    [{ _Thickness: 1, _Dispersion: 5 }, { scale: [0.2, 0.2, 2], position: [0.7, 0.5, 0] }],
    [{ _Thickness: 0.5, _Ior: 2.4, _ThicknessMap: floats(8) }, { scale: 0.3 }],
    [{ _Smoothness: 0.9, _MetallicGlossMap: floats(6) }, { scale: 0.3 }],
    [{ _PointSize: 0.6 }, { mesh: new Mesh({ topology: "points", positions: [0, 0, 0], normals: [0, 0, 1] }) }],
    [{}, { mesh: new Mesh({ topology: "lines", positions: [-1, 0.3, 0, 1, 0.3, 0], normals: [0, 0, 1, 0, 0, 1] }) }],
    [{ _Smoothness: 0.4 }, { scale: 0.2, position: [-0.5, 0.2, 0] }],
    [{ _Smoothness: 0.7, _Thickness: 2 }, {
      scale: 0.2,
      instances: new Instances(2, (z) => ({ position: [z / 2, 0, z], scale: 1 + z })),
    }],
  ];
  for (const [values, placing] of cases) {
    const frames = [];
    for (const shader of [Standard, Unknown]) {
      const material = new Material(shader, { _Transmission: 1, _Smoothness: 1, _Specular: 0, ...values });
      frames.push(await draw(renderer, [ball(material, placing), pane(squares, -3, { scale: 8 })]));
    }
    assertSamePicture(...frames);
  }
}, { longAsGpu: true });

renderTest("glass whose boxes overlap, but not its surfaces, is shaded in no further layer", async (renderer) => {
  const material = glass(AMBER);
  const mesh = sphere();
  const drawsWith = async (apart) => {
    const nodes = [0, apart].map((place) =>
      new Node({ mesh, material, position: [place, place, -place / 100], scale: 0.5 })
    );
    await renderer.render(sceneOf(nodes, { background: "white" }), frontCamera());
    return renderer.stats.lastFrame.draws;
  };
  assert.equal(await drawsWith(0.45), await drawsWith(0.2) - 1);
});

renderTest("what is not glass keeps its program when glass comes to lie behind glass", async (renderer) => {
  const material = glass(AMBER);
  const backdrop = pane(matte(), -1);
  const compiles = async (...nodes) => {
    await renderer.render(sceneOf(nodes), frontCamera());
    return renderer.stats.lastFrame.compiles;
  };
  await compiles(backdrop);
  await compiles(pane(material, 0), pane(material, 1));
  // The one is for the picture behind the glass.
  assert.equal(await compiles(backdrop, pane(material, 0), pane(material, 1)), 1);
});

renderTest("a texture that is first copied while glass's picture is drawn is whole", async (renderer) => {
  const shader = plainShader("uniform sampler2D uMap;", "texture(uMap, vec2(0.1))");
  for (const uMap of [Texture.fromPixels({ width: 2, height: 2, data: new Uint8Array(16).fill(255) }), floats(1)]) {
    const frame = await draw(renderer, [
      ball(glass(AMBER), { scale: 0.2 }),
      wall(new Material(shader, { uMap }), { position: [0, 0, -1] }),
    ]);
    assertTint(frame, AMBER);
    assertTint(frame, [1, 1, 1], 20, 20);
  }
});

renderTest("a user's glass may have Standard's name and none of its properties", async (renderer) => {
  const shader = new Shader({
    name: "Standard",
    keywords: ["TRANSMISSION"],
    surface: `#include <standard>
      void surface(inout Surface s) {
        Pbr m = defaultPbr(s);
        m.transmission = 1.0;
        m.roughness = m.specular = 0.0;
        shade(s, m);
      }`,
  });
  const material = new Material(shader);
  material.enableKeyword("TRANSMISSION");
  assertTint(await draw(renderer, [pane(material, 0), pane(unlit(BLUE), -1)]), BLUE);
});
