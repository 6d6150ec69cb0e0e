// glslang.ts FOLDER: has Khronos's reference compiler compile and link each program that Mesa captured there.
// Mesa accepts some GLSL that other drivers refuse, so a warning fails too.
import { join } from "node:path";

const EXTENSIONS = { vertex: "vert", fragment: "frag", compute: "comp" };
const [folder] = Deno.args;

/** What glslang has against one capture, which is a header and then each stage under a line such as [vertex shader]. */
async function complaintsOf(capture, scratch) {
  const [, ...parts] = capture.split(/^\[(\w+) shader\]\n/m);
  const files = [];
  for (let i = 0; i < parts.length; i += 2) {
    files.push(join(scratch, `stage${i / 2}.${EXTENSIONS[parts[i]]}`));
    await Deno.writeTextFile(files.at(-1), parts[i + 1]);
  }
  const { success, stdout, stderr } = await new Deno.Command("glslangValidator", { args: ["-l", ...files] }).output();
  const said = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
  if (success && !/^(WARNING|ERROR)/m.test(said)) return undefined;
  // The files are temporary, so each line that is named is quoted.
  const quoted = [];
  for (const line of said.split("\n").filter((line) => line && !files.includes(line))) {
    quoted.push(line);
    const [, file, number] = line.match(/^\w+: (.+?):(\d+):/) ?? [];
    if (files.includes(file)) quoted.push(`    ${Deno.readTextFileSync(file).split("\n")[number - 1]}`);
  }
  return quoted.join("\n");
}

const captures = new Set(Array.from(Deno.readDirSync(folder), ({ name }) => Deno.readTextFileSync(join(folder, name))));
const scratch = Deno.makeTempDirSync();
let refused = 0;
for (const capture of captures) {
  const complaints = await complaintsOf(capture, scratch);
  if (complaints === undefined) continue;
  refused++;
  console.log(complaints);
}
Deno.removeSync(scratch, { recursive: true });
console.log(`glslang: ${captures.size} programs, of which ${refused} have errors or warnings`);
Deno.exit(refused > 0 || captures.size === 0 ? 1 : 0);
