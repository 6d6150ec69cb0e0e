/** A photograph or a gradient as the background, in its exact colours. */
import { definePlugin, type JobValues, type Plugin, type Shot, Texture } from "../../../plugin.ts";

const isGradient = (background: unknown): background is string =>
  typeof background === "string" && /^\s*(linear|radial)-gradient\(/i.test(background);

/** A job gives a path or bytes, and a scene a texture. No colour ends in letters after a dot. */
const isPicture = (background: unknown): boolean =>
  typeof background === "string"
    ? /\.[a-z]\w+$/i.test(background)
    : background instanceof Texture || "bytes" in Object(background);

/** What shows each of a shot's backgrounds. */
const painters = new WeakMap<Shot, (background: string | Texture) => void>();

const backdrop: () => Plugin = definePlugin(import.meta, () => ({
  name: "backdrop",
  job: (jobs) =>
    jobs.add({
      takesBackground: (background) => isGradient(background) || isPicture(background),
      async prepare({ background }: JobValues, context) {
        if (isGradient(background)) (await import("./gradient.ts")).readGradient(background);
        return isPicture(background) ? context.texture(background as string) : undefined;
      },
      phase: "stage",
      async dress(shot, { background }, own) {
        if (!isGradient(background) && !isPicture(background)) return;
        const paint = (await import("./paint.ts")).painterFor(shot);
        painters.set(shot, (given) => paint(own ?? given));
      },
      update(shot, { background }) {
        if (isGradient(background) || isPicture(background)) painters.get(shot)?.(background as string);
      },
    }),
}));

export default backdrop;
