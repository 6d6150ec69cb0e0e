// Browsers start every variable at zero, and many Shadertoy shaders count on it. Desktop GLSL leaves them undefined.

/** Comments, directives and the members of structs. */
const NOT_STATEMENTS = /\/\*.*?\*\/|\/\/[^\n]*|#(?:\\\r?\n|[^\n])*|\bstruct\b[^{;]*\{[^}]*/gs;
const DECLARATION =
  /(?:^|[;{}]|\bfor\s*\()\s*(?:(?:lowp|mediump|highp)\s+)?(float|u?int|bool|[iub]?vec[234]|mat[234])\s+(?=\w+\s*[,;=[])/g;

/** Where each name that has no initialiser ends, in the declaration whose first name is at `start`. */
function* bareNames(code: string, start: number): Generator<number> {
  for (let at = start, depth = 0; at < code.length; at++) {
    if ("([".includes(code[at])) depth++;
    else if (")]".includes(code[at])) depth--;
    else if (depth === 0 && ",;".includes(code[at])) {
      if (/^\s*\w+\s*$/.test(code.slice(start, at))) yield at;
      start = at + 1;
    }
    if (";{}".includes(code[at])) return;
  }
}

/** Gives a zero to every number, vector and matrix that is declared without a value. Lines keep their numbers. */
export function initialiseVariables(text: string): string {
  const code = text.replace(NOT_STATEMENTS, (skipped) => " ".repeat(skipped.length));
  let result = "";
  let copied = 0;
  for (const { 0: head, 1: type, index } of code.matchAll(DECLARATION)) {
    for (const end of bareNames(code, index + head.length)) {
      result += `${text.slice(copied, end)} = ${type}(0)`;
      copied = end;
    }
  }
  // An `out` parameter would not receive the zero that it is called with.
  return (result + text.slice(copied)).replace(/(\bmainImage\s*\(\s*)out\b/g, "$1inout");
}
