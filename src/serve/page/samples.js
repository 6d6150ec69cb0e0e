// Something to start with. Each is a scene file, and so goes the way of any user's.

/**
 * @param {string} name
 * @param {string} type
 * @param {number} height Of its middle.
 * @param {object} more
 */
const shape = (name, type, height, more) => ({ name, type, position: [0, height, 0], ...more });

/** @param {string} color */
const glossy = (color) => ({ color, roughness: 0.25, metallic: 0 });

const WOOD = { color: "#d9b380", roughness: 0.6, metallic: 0 };
const RING_COLORS = ["#2a6fdb", "#18a07a", "#f2c230", "#f07f2e", "#dc3a48"];

const toy = [
  shape("base", "cylinder", 0.01, { radius: 0.085, height: 0.02, material: WOOD }),
  shape("pole", "cylinder", 0.09, { radius: 0.012, height: 0.15, material: WOOD }),
  ...RING_COLORS.map((color, index) =>
    shape(`ring ${index + 1}`, "torus", 0.035 + 0.029 * index, {
      radius: 0.06 - 0.009 * index,
      tube: 0.015,
      material: glossy(color),
    })
  ),
  shape("ball", "sphere", 0.185, { radius: 0.022, material: WOOD }),
];

const mug = [
  shape("saucer", "cylinder", 0.003, { radius: 0.07, height: 0.006, material: glossy("#f3efe6") }),
  shape("cup", "cylinder", 0.046, { radius: 0.04, height: 0.08, material: glossy("#17697a") }),
  shape("coffee", "cylinder", 0.086, {
    radius: 0.037,
    height: 0.001,
    material: { ...WOOD, color: "#3a1c0b", roughness: 1 },
  }),
  shape("rim", "torus", 0.087, { radius: 0.038, tube: 0.003, material: "gold" }),
  {
    name: "handle",
    type: "torus",
    position: [0.044, 0.048, 0],
    rotation: [90, 0, 0],
    radius: 0.023,
    tube: 0.0055,
    material: glossy("#17697a"),
  },
];

/** Each ring turns about its own axis, once in four seconds. */
const gyroscope = [
  shape("foot", "cone", 0.02, { radius: 0.05, height: 0.04, material: glossy("#23262b") }),
  shape("core", "sphere", 0.13, { radius: 0.028, material: glossy("#c8283a") }),
  ...[[0, 360, 0], [360, 0, 0], [0, 0, 360]].map((turn, index) =>
    shape(`ring ${index + 1}`, "torus", 0.13, {
      radius: 0.09 - 0.02 * index,
      tube: 0.005,
      rotation: {
        keys: [[0, [90, 40 * index, 0]], [4, [90 + turn[0], 40 * index + turn[1], turn[2]]]],
        ease: "linear",
      },
      material: index === 1 ? "silver" : "gold",
    })
  ),
];

/** The text of each one's file, by its name. */
export const SAMPLES = Object.entries({ toy, mug, gyroscope }).map(([name, objects]) => ({
  name,
  text: JSON.stringify({ backlot: "scene", version: 1, objects }, null, 2),
}));
