// Runs the image that container.sh built, as `docker run --read-only --tmpfs /tmp --user` would, in a chroot.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

const WORK = Deno.env.get("BACKLOT_IMAGE");
/** In no password file. */
export const STRANGER = 54321;
export const image = JSON.parse(Deno.readTextFileSync(join(WORK, "image.json"))).Docker.config;

const mount = (...args) => execFileSync("mount", args);

/** The mounts last until container.sh's namespace ends. `binds` gives this machine's path for each of the container's. */
export function container({ env = {}, binds = {}, tmpfs = true } = {}) {
  const root = Deno.makeTempDirSync({ dir: WORK, prefix: "container-" });
  mount("--bind", "-o", "ro", join(WORK, "root"), root);
  for (const folder of ["/dev", "/proc", "/sys"]) mount("--rbind", folder, root + folder);
  if (tmpfs) mount("-t", "tmpfs", "-o", "noexec,nosuid,nodev,mode=1777", "tmpfs", `${root}/tmp`);
  for (const [inside, outside] of Object.entries(binds)) mount("--bind", outside, root + inside);
  const settings = [...image.Env, "HOME=/", ...Object.entries(env).map(([name, value]) => `${name}=${value}`)];

  /** As `docker exec`, which passes over the entry point. */
  function exec(words) {
    const confined = ["--no-new-privs", "--bounding-set=-all,+sys_chroot,+setuid,+setgid"];
    const chroot = ["chroot", `--userspec=${STRANGER}:${STRANGER}`, root];
    const args = [...confined, ...chroot, "env", "-i", "-C", image.WorkingDir, ...settings, ...words];
    const child = new Deno.Command("setpriv", { args, stdin: "null", stdout: "piped", stderr: "piped" }).spawn();
    const ended = child.output().then(({ code, stdout, stderr }) => ({
      code,
      printed: new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr),
    }));
    let running = true;
    ended.then(() => running = false);
    function stop() {
      if (running) child.kill("SIGTERM");
      return ended;
    }
    return { ended, stop, [Symbol.asyncDispose]: stop };
  }

  return {
    root,
    exec,
    start: (command = image.Cmd) => exec([...image.Entrypoint, ...command]),
    health: () => exec(image.Healthcheck.Test.slice(1)).ended,
  };
}
