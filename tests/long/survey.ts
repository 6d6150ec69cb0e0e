// Renders every model below a folder to labelled contact sheets, and counts them by outcome.
// usage: survey.ts FOLDER OUTPUT_FOLDER [OPTIONS_AS_JSON], as in: survey.ts uploads out/survey '{"missingTextures":"skip"}'
import { join, relative, resolve } from "node:path";
import sharp from "sharp";
import { render } from "../../mod.ts";

const CELL = 256;
const LABEL = 30;
const COLUMNS = 6;
const ROWS = 4;
/** A picture looks empty if less of it is covered than this, or if it is all of one colour. */
const LEAST_COVERED = 0.01;
const LEAST_CONTRAST = 4;
const INKS = { "drawn": "#222", "warned": "#a60", "empty-looking": "#80c", "refused": "#c00" };

async function looksEmpty(picture) {
  const { channels } = await sharp(picture).ensureAlpha().stats();
  const isFlat = channels.every(({ min, max }) => max - min < LEAST_CONTRAST);
  return isFlat || channels[3].mean < 255 * LEAST_COVERED;
}

/** A message without the names and numbers in it, so that those of one cause are alike. */
const causeOf = (message) =>
  message.replace(/"(?:[^"\\]|\\.)*"/g, "…").replace(/^(…: )+/, "").replace(/\b\d+\b/g, "N").split(/\.\s/)[0];

async function judge(folder, { input, outputs, warnings, error }) {
  const name = relative(folder, input);
  if (error) return { name, outcome: "refused", messages: [error.message] };
  const picture = outputs[0];
  let outcome = warnings.length > 0 ? "warned" : "drawn";
  if (await looksEmpty(picture)) outcome = "empty-looking";
  return { name, outcome, messages: warnings, picture };
}

function labelOf({ name, outcome, messages }) {
  const lines = [name.slice(-40), [outcome, ...new Set(messages.map(causeOf))].join(": ").slice(0, 40)];
  const texts = lines.map((line, row) => {
    const escaped = line.replace(/[<&\p{Cc}]/gu, "?");
    return `<text x="3" y="${12 + 13 * row}">${escaped}</text>`;
  });
  const style = `font-family="sans-serif" font-size="11" fill="${INKS[outcome]}"`;
  return new TextEncoder().encode(`<svg width="${CELL}" height="${LABEL}" ${style}>${texts.join("")}</svg>`);
}

async function writeSheet(entries, path) {
  const layers = entries.flatMap((entry, index) => {
    const left = CELL * (index % COLUMNS);
    const top = (CELL + LABEL) * Math.floor(index / COLUMNS);
    const label = { input: labelOf(entry), left, top: top + CELL };
    return entry.picture ? [{ input: entry.picture, left, top }, label] : [label];
  });
  const height = (CELL + LABEL) * Math.ceil(entries.length / COLUMNS);
  const create = { width: CELL * COLUMNS, height, channels: 3, background: "#e4e4e4" };
  await sharp({ create }).composite(layers).png().toFile(path);
}

function printCounts(entries) {
  for (const outcome of Object.keys(INKS)) {
    const some = entries.filter((entry) => entry.outcome === outcome);
    console.log(`${some.length} ${outcome}`);
    const causes = some.flatMap(({ messages }) => [...new Set(messages.map(causeOf))]);
    const alike = [...Map.groupBy(causes, (cause) => cause).values()].sort((a, b) => b.length - a.length);
    for (const same of alike) console.log(`  ${same.length} ${same[0]}`);
  }
}

if (Deno.args.length < 2) {
  console.error("usage: survey.ts FOLDER OUTPUT_FOLDER [OPTIONS_AS_JSON]");
  Deno.exit(2);
}
const [given, output, options = "{}"] = Deno.args;
const folder = resolve(given);
const results = [];
const job = { input: folder, root: folder, background: "transparent", overwrite: true, ...JSON.parse(options) };
await render({ ...job, output: join(output, "pictures/{name}.{ext}.png"), size: [CELL, CELL] }, {
  onResult: (result) => results.push(result),
  onWarning() {},
}).catch((error) => {
  // The job rejects with its first refusal, once the rest are done.
  if (!results.some((result) => result.error)) throw error;
});

const models = results.filter(({ passedOver }) => !passedOver);
const entries = await Promise.all(models.map((result) => judge(folder, result)));
entries.sort((a, b) => a.name.localeCompare(b.name));
Deno.mkdirSync(output, { recursive: true });
for (let sheet = 0; sheet * COLUMNS * ROWS < entries.length; sheet++) {
  const start = sheet * COLUMNS * ROWS;
  await writeSheet(entries.slice(start, start + COLUMNS * ROWS), join(output, `sheet-${sheet + 1}.png`));
}
const rows = entries.map(({ name, outcome, messages }) => [name, outcome, ...messages].join("\t"));
Deno.writeTextFileSync(join(output, "outcomes.tsv"), `${rows.join("\n")}\n`);
printCounts(entries);
console.log(`${results.length - models.length} passed over, as in no format that is read`);
