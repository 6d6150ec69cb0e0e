// A plugin for tests. A frame's number picks which of its passes take part, and `fails` names a hook that throws.
import { definePlugin, Shader } from "../../plugin.ts";

export const FRAMES = {
  chain: 1,
  uniform: 2,
  throws: 3,
  framebuffer: 4,
  glError: 5,
  unknown: 6,
  cycle: 7,
  longChain: 8,
  misspelt: 9,
  forgetful: 10,
  mipmaps: 11,
  region: 12,
};

const AFFINE = new Shader({
  fragment: `uniform sampler2D uSource; uniform vec2 uLine; in vec2 vUv; out vec4 color;
    void main() { color = vec4(texture(uSource, vUv).rgb * uLine.x + uLine.y, 1.0); }`,
});

const LEVELS = new Shader({
  fragment: `uniform sampler2D uSource; out vec4 color;
    float at(int x, int y, int level) { return texelFetch(uSource, ivec2(x, y), level).r; }
    void main() { color = vec4(at(7, 1, 1), at(1, 0, 3), at(0, 0, 4), 1.0); }`,
});

const affine = (name, from, to, uLine) => ({
  name,
  reads: [from],
  writes: [to],
  run({ read, target, blit, write }) {
    const result = target();
    blit(AFFINE, result, { uSource: read(from), uLine });
    write(to, result);
  },
});

const onColor = (name, run) => ({ name, reads: ["color"], writes: ["color"], run });

function addPasses(graph) {
  const during = (frame, ...passes) =>
    passes.forEach((pass) => graph.add({ ...pass, when: (view) => view.frame === frame }));
  during(
    FRAMES.chain,
    affine("halve", "color", "color", [0.5, 0]),
    affine("unneeded", "color", "spare", [1, 0]),
    affine("lift", "color", "color", [1, 0.2]),
    affine("quarter", "light", "light", [0.25, 0]),
  );
  during(FRAMES.longChain, ...Array.from({ length: 12 }, (_, i) => affine(`step ${i}`, "color", "color", [1, 0.05])));
  during(FRAMES.uniform, {
    name: "level",
    writes: ["uLevel"],
    keywords: ["PROBED"],
    run: ({ write }) => write("uLevel", 0.25),
  });
  during(
    FRAMES.mipmaps,
    onColor("average", ({ target, blit, write }) => {
      const uSource = target({ size: [16, 4], format: "r32f", mipmaps: true });
      const result = target();
      uSource.upload(Float32Array.from({ length: 64 }, (_, texel) => (texel / 64) ** 2));
      uSource.generateMipmaps();
      blit(LEVELS, result, { uSource });
      write("color", result);
    }),
  );
  during(
    FRAMES.region,
    onColor(
      "cropped",
      ({ target, drawScene }) =>
        drawScene({ output: "color", color: target(), region: { x: 0.5, y: 0, width: 2, height: 2 } }),
    ),
  );
  during(FRAMES.throws, onColor("throws", () => Promise.reject(new Error("the pass broke"))));
  during(
    FRAMES.framebuffer,
    onColor(
      "mismatched",
      ({ target, drawScene }) =>
        drawScene({ output: "color", color: target(), depth: target({ format: "depth", size: [3, 5] }) }),
    ),
  );
  during(
    FRAMES.glError,
    onColor("careless", ({ target }) => target({ samples: 4 }).upload(new Float32Array(4 * 16 * 16))),
  );
  during(
    FRAMES.misspelt,
    onColor("hasty", ({ read, target, blit }) => blit(AFFINE, target(), { uSource: read("color"), uLime: [1, 0] })),
  );
  during(
    FRAMES.forgetful,
    onColor("idle", ({ read, target, blit }) => blit(AFFINE, target(), { uSource: read("color") })),
  );
  during(FRAMES.unknown, affine("typo", "colour", "color", [1, 0]), affine("last", "color", "color", [1, 0]));
  during(FRAMES.cycle, affine("hen", "egg", "bird", [1, 0]), affine("nest", "bird", "egg", [1, 0]), {
    ...onColor("farm", () => {}),
    reads: ["color", "egg"],
  });
}

export default definePlugin(import.meta, ({ fails }) => {
  const fail = (what) => {
    throw new Error(`${what} broke`);
  };
  const hook = (name, run) => fails === name ? () => fail(name) : run;
  return {
    name: "probe",
    setup: hook(
      "setup",
      (host) =>
        host.shader(new Shader({ name: "Green", surface: "void surface(inout Surface s) { s.color.rb *= 0.0; }" })),
    ),
    load: hook("load", (assets) => {
      assets.format(".broken", () => fail("the parser"));
      assets.format(".green", () => ({
        meshes: [{ positions: Float32Array.of(-9, -9, 0, 9, -9, 0, 0, 9, 0) }],
        materials: [{ name: "green", shader: "Green" }],
        nodes: [{ parts: [{ mesh: 0, material: 0 }] }],
      }));
    }),
    render: hook("render", (graph) => {
      graph.include("probe", "uniform float uLevel;");
      graph.toneMapping("inverse", "vec3 toneMap(vec3 light) { return 1.0 - light; }");
      addPasses(graph);
    }),
    output: hook("output", (sinks) => {
      const accepts = { color: { channels: "rgb", type: "uint8" } };
      sinks.format(".broken", {
        alpha: false,
        accepts,
        open: (path) => ({ write: () => Deno.writeTextFile(path, "half").then(() => fail("the sink")) }),
      });
      // It finishes only when it is aborted, and then as if all were well.
      sinks.format(".stuck", {
        alpha: false,
        video: true,
        accepts,
        open(path) {
          const { promise, resolve } = Promise.withResolvers();
          return { write() {}, finish: () => Deno.writeTextFile(path, "half").then(() => promise), abort: resolve };
        },
      });
      // One line for each frame. It also takes over a built-in extension.
      sinks.format([".log", ".png"], {
        alpha: false,
        video: true,
        accepts,
        open(path) {
          const lines = [];
          return {
            write: ({ data }) => void lines.push(data.slice(0, 3).join()),
            finish: () => Deno.writeTextFile(path, lines.join("\n")),
          };
        },
      });
    }),
  };
});
