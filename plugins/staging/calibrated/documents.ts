// Reads a calibration's YAML, JSON or XML into plain values.
import { decodeText, invalid, parseJson } from "../../../plugin.ts";
import type { Element } from "../../formats/mesh_tools/xml.ts";

/** A calibration may list the corners of all its pictures too. */
const MOST_BYTES = 2 ** 22;
const DEEPEST = 16;

function valueOf({ children, text }: Element): unknown {
  if (children.length > 0) return Object.fromEntries(children.map((child) => [child.tag, valueOf(child)]));
  const words = text.trim().split(/\s+/).map((word) => Number.isNaN(Number(word)) ? word : Number(word));
  return words.length === 1 ? words[0] : words;
}

async function parseXml(bytes: Uint8Array): Promise<unknown> {
  const { readXml } = await import("../../formats/mesh_tools/xml.ts");
  return valueOf(readXml(bytes, { reserve() {} }, (depth) => depth > DEEPEST && invalid("it is nested too deep")));
}

/** `rostopic echo` ends its document with a marker, and may print several. */
async function parseYaml(text: string): Promise<unknown> {
  const { parseAllDocuments } = await import("yaml");
  // OpenCV writes a first line that no other reader takes, and no space after a colon between braces.
  const standard = text.replace(/^\s*%YAML.*/, "").replace(/([{,]\s*\w+):(?=\S)/g, "$1: ");
  const [document] = parseAllDocuments(standard, { logLevel: "error" });
  const [error] = document?.errors ?? [];
  return error ? invalid(`line ${error.linePos?.[0].line} is not sound YAML`) : document?.toJS();
}

export async function parseDocument(bytes: Uint8Array): Promise<unknown> {
  if (bytes.length > MOST_BYTES) invalid(`a calibration may take ${MOST_BYTES / 2 ** 20} MiB`);
  const text = decodeText(bytes);
  if (/^\[image\]/m.test(text)) invalid("it is in ROS's INI form. Give the YAML that the calibrator saves beside it.");
  if (/^\s*</.test(text)) return await parseXml(bytes);
  return /^\s*(?:[[{]|\/[/*])/.test(text) ? parseJson(text) : await parseYaml(text);
}
