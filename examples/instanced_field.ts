// 3,600 columns, each with its own height and colour, in one draw for the picture and one for the sun's shadows.
import {
  box,
  Camera,
  createRenderer,
  Environment,
  Instances,
  Light,
  Material,
  Node,
  Scene,
  Standard,
} from "@backlot/backlot";

const [output = "out/instanced_field.png"] = Deno.args;

const side = 60;
const instances = new Instances(side * side, (index) => {
  const x = index % side - side / 2;
  const z = Math.floor(index / side) - side / 2;
  const distance = Math.hypot(x, z);
  const level = (0.5 + 0.5 * Math.cos(0.5 * distance)) * Math.exp(-distance / 22);
  const height = 0.5 + 10 * level;
  return {
    position: [x, height / 2, z],
    scale: [0.88, height, 0.88],
    color: [0.02 + 1.1 * level ** 1.5, 0.22 + 0.1 * level, 0.38 * (1 - level)],
  };
});

const scene = new Scene({ background: "#06141c", environment: new Environment(undefined, { intensity: 0.45 }) });
scene.add(new Node({ mesh: box(), material: new Material(Standard), instances }));
scene.add(
  new Light("directional", { position: [-3, 2.5, 2], target: [0, 0, 0], color: "#ffe9c9", intensity: 4, shadow: true }),
);

await using renderer = await createRenderer({ size: [720, 480] });
await renderer.save(output, scene, new Camera({ position: [28, 38, 36], target: [2, 2, 3] }));
console.log(`${instances.count} columns in ${renderer.stats.lastFrame?.draws} draws`);
