// Checks each thing that Backlot needs of the machine on its own, so that the one that is missing is named.
import { existsSync } from "node:fs";
import { loadShim, shimIsPrebuilt } from "../../ffi/compile.ts";
import { messageOf } from "../base/errors.ts";
import { printable } from "../base/text.ts";
import { FIXES, libraryProblem, listDevices, openDevice } from "../gpu/devices.ts";
import { catalogOf } from "../job/catalog.ts";
import type { Requirement } from "../plugin/host.ts";
import { printJson } from "./terminal.ts";

interface Finding {
  check: string;
  /** `note` is for what limits Backlot without stopping it. */
  status: "ok" | "missing" | "note";
  detail: string;
  fix?: string;
}

const VENDOR_FOLDERS = "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d";

const found = (check: string, detail: string): Finding => ({ check, status: "ok", detail });
const missing = (check: string, detail: string, fix?: string): Finding => ({ check, status: "missing", detail, fix });

function checkShim(): Promise<Finding> {
  const check = shimIsPrebuilt() ? "prebuilt shim" : "C compiler";
  return loadShim().then(
    ({ path }) =>
      found(
        check,
        existsSync(path) ? `the shim is at ${path}` : "the shim is built for each run, since no cache can be written",
      ),
    (error) => missing(check, messageOf(error)),
  );
}

function checkLibrary(check: string, file: string, fix: string): Finding {
  const problem = libraryProblem(file);
  return problem ? missing(check, problem, fix) : found(check, file);
}

/** Where libglvnd looks for the files that name each driver. */
async function vendorFiles(): Promise<string[]> {
  const named = Deno.env.get("__EGL_VENDOR_LIBRARY_FILENAMES")?.split(":");
  const folders = (Deno.env.get("__EGL_VENDOR_LIBRARY_DIRS") ?? VENDOR_FOLDERS).split(":");
  const list = (folder: string): Promise<string[]> =>
    Array.fromAsync(Deno.readDir(folder), ({ name }) => `${folder}/${name}`).catch(() => []);
  return (named ?? (await Promise.all(folders.map(list))).flat()).filter((file) =>
    file.endsWith(".json") && existsSync(file)
  );
}

async function checkVendors(): Promise<Finding[]> {
  const files = await vendorFiles();
  const findings = [
    files.length > 0
      ? found("EGL vendor file", files.join(", "))
      : missing("EGL vendor file", "there is none, so EGL knows of no driver", FIXES.vendor),
  ];
  if (files.length > 0 && existsSync("/dev/nvidiactl") && !files.some((file) => /nvidia/i.test(file))) {
    findings.push({
      check: "NVIDIA",
      status: "note",
      detail: "there is an NVIDIA GPU, but no EGL vendor file for it",
      fix: FIXES.vendor,
    });
  }
  return findings;
}

async function checkDevices(): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { index } of await listDevices()) {
    try {
      const { device: { name, version, software, cudaIndex, uuid, failures }, destroy } = await openDevice(index, 1);
      await destroy();
      const aliases = [cudaIndex !== undefined && `cuda:${cudaIndex}`, uuid].filter(Boolean);
      findings.push(
        found(`device ${index}`, [name, software ? "software" : "GPU", `OpenGL ${version}`, ...aliases].join(", ")),
      );
      for (const detail of failures ?? []) findings.push({ check: `device ${index}`, status: "note", detail });
    } catch (error) {
      findings.push({ check: `device ${index}`, status: "note", detail: messageOf(error) });
    }
  }
  return findings.some(({ status }) => status === "ok")
    ? findings
    : [...findings, missing("devices", "none of them works")];
}

function checkRequirement({ name, check }: Requirement): Promise<Finding> {
  return Promise.try(check).then((detail) => found(name, detail), (error) => {
    const [detail, fix] = messageOf(error).split(/(?<=\.) (.*)/s);
    return { check: name, status: "note", detail, fix };
  });
}

/** Gives the exit status: 0 if a picture can be rendered. */
export async function doctorCommand({ json }: { json?: boolean }): Promise<number> {
  const findings = [
    await checkShim(),
    checkLibrary("libEGL", "libEGL.so.1", FIXES.libEGL),
    checkLibrary("libOpenGL", "libOpenGL.so.0", FIXES.libOpenGL),
    ...await checkVendors(),
  ];
  const healthy = (): boolean => findings.every(({ status }) => status !== "missing");
  if (healthy()) findings.push(...await checkDevices().catch((error) => [missing("devices", messageOf(error))]));
  findings.push(...await Promise.all((await catalogOf()).requirements.map(checkRequirement)));

  if (json) printJson({ ok: healthy(), findings });
  for (const { status, check, detail, fix } of json ? [] : findings) {
    console.log("%s", printable(`${status.padEnd(8)}${check}: ${detail}${fix ? `\n${" ".repeat(8)}${fix}` : ""}`));
  }
  return healthy() ? 0 : 1;
}
