// gl_log.ts FILE: fails if a BACKLOT_GL_LOG holds a message that matters.

/** Each line starts with its source, type and severity. Notes are statistics, and hints on speed are only shown. */
const IS_NOTE = /^\w+ other note: /;
const IS_HINT = /^\w+ performance /;
/** Between frames the framebuffer has no targets, and Mesa remarks on it. Drawing into it would log an error too. */
const IS_IDLE_FRAMEBUFFER = /^api other medium: FBO incomplete: no attachments/;

const lines = Deno.readTextFileSync(Deno.args[0]).split("\n").filter(Boolean);
const notable = lines.filter((line) => !IS_NOTE.test(line) && !IS_IDLE_FRAMEBUFFER.test(line));
const kinds = Map.groupBy(notable, (line) => line.replace(/\d+/g, "N"));
let faults = 0;
for (const [first, ...others] of kinds.values()) {
  const isHint = IS_HINT.test(first);
  if (!isHint) faults += 1 + others.length;
  console.log(`${isHint ? "hint" : "FAULT"}, ${1 + others.length} times: ${first}`);
}
console.log(`GL's debug output: ${lines.length} messages, of which ${faults} matter`);
// radeonsi gives statistics for each shader, so an empty log means that nothing was listening.
Deno.exit(faults > 0 || lines.length === 0 ? 1 : 0);
