import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";

/** The relative links and pictures of the manual in a folder that lead to no file or heading there. */
export function brokenLinks(root) {
  const prose = (page) => Deno.readTextFileSync(join(root, page)).replace(/```[^]*?```/g, "");
  const anchors = (page) =>
    [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
    );
  return ["README.md", "CHANGELOG.md", ...globSync("docs/*.md", { cwd: root })].flatMap((page) =>
    [...prose(page).matchAll(/(?:\]\(|(?:src|href)=")([^)":#]*)(?:#([^)"]*))?[)"]/g)].filter(([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(root, target)) || (anchor && !anchors(target).includes(anchor));
    }).map(([link]) => `${page}: ${link}`)
  );
}
