// Holds an asset in one pose of an animation.
import { type AssetData, parseColor, sampleTrack, type Track } from "../../../../plugin.ts";
import { propertiesOf } from "./assembly.ts";

const spliced = (whole: readonly number[], offset: number, part: number[]): number[] =>
  whole.map((value, index) => part[index - offset] ?? value);

function write({ nodes, materials }: AssetData, { target }: Track, values: number[]): void {
  const node = nodes[target.index];
  switch (target.kind) {
    case "node":
      Object.assign(node, { [target.property]: target.property === "visible" ? values[0] !== 0 : values });
      return;
    case "morph":
      node.morphWeights &&= spliced(node.morphWeights, target.offset, values);
      return;
    case "light":
      node.light &&= {
        ...node.light,
        [target.property]: target.property === "color" ? values : values[0],
      };
      return;
    case "camera":
      node.camera &&= { ...node.camera, lens: { ...node.camera.lens, [target.property]: values[0] } };
      return;
    case "material": {
      const material = materials[target.index];
      const { property, offset } = target;
      const own = material.values![property] ?? propertiesOf(material)[property]?.default ?? values;
      const whole = spliced(typeof own === "string" ? parseColor(own) : [own].flat(), offset, values);
      material.values![property] = whole.length === 1 ? whole[0] : whole;
    }
  }
}

/** Past its end the animation repeats, as it does in a job. */
export function holdPose(asset: AssetData, tracks: Track[], seconds: number): void {
  const duration = tracks.reduce((end, { times }) => Math.max(end, times.at(-1)!), 0);
  const time = duration > 0 && Math.fround(seconds) > duration ? seconds % duration : seconds;
  for (const track of tracks) write(asset, track, sampleTrack(track, time));
}
