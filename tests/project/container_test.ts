// What can be told of the container without building it. tests/long/container.sh does that.
import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import manifest from "../../package.json" with { type: "json" };
import { composeFile } from "../support/compose.ts";
import { assert, ROOT, test } from "../support/mod.ts";

const VARIABLES = { BACKLOT_TOKEN: "token", BACKLOT_REDIS_PASSWORD: "secret", BACKLOT_SHARED: "/farm" };

test(".dockerignore lets through all that the package is built from", () => {
  const lines = Deno.readTextFileSync(join(ROOT, ".dockerignore")).split("\n");
  const needed = [...config.publish.include, ...manifest.files.filter((name) => name !== "dist/lib")];
  assert.deepEqual(needed.filter((name) => !lines.includes(`!${name}`)), []);
});

test("compose.yaml has no default secret, confines every service, and publishes one port on loopback", () => {
  for (const name of Object.keys(VARIABLES)) {
    assert.throws(() => composeFile({ ...VARIABLES, [name]: "" }), new RegExp(`${name} is required`));
  }
  const services = Object.values(composeFile(VARIABLES).services);
  for (const { read_only, cap_drop, user } of services) {
    assert.deepEqual([read_only, cap_drop], [true, ["ALL"]]);
    assert.doesNotMatch(user, /^(root|0)\b/);
  }
  assert.deepEqual(services.flatMap(({ ports = [] }) => ports), ["127.0.0.1:8740:8740"]);
});
