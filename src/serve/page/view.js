// Shows what was drawn, fitted to the window.
import { make, part } from "./dom.js";

const PICTURES = /^image\/(png|jpeg|webp|avif|gif)$/;

/** @type {string[]} */
let urls = [];
let latest = 0;

/**
 * It is decoded first, so that one picture follows another with no gap. A file that cannot be shown gives nothing.
 * @param {File} file
 * @param {string} url
 * @returns {Promise<HTMLElement | undefined>}
 */
async function elementOf({ name, type }, url) {
  if (PICTURES.test(type)) {
    const image = make("img", { src: url, alt: name });
    if (!await image.decode().then(() => true, () => false)) return undefined;
    image.style.setProperty("--aspect", `${image.naturalWidth / image.naturalHeight}`);
    return image;
  }
  if (!type.startsWith("video/")) return undefined;
  const autoplay = !matchMedia("(prefers-reduced-motion)").matches;
  const video = make("video", { src: url, autoplay, loop: true, muted: true, controls: true, playsInline: true });
  video.ariaLabel = name;
  await new Promise((resolve) => video.onloadedmetadata = video.onerror = resolve);
  if (video.error) return undefined;
  video.style.setProperty("--aspect", `${video.videoWidth / video.videoHeight}`);
  return video;
}

/** @param {string | undefined} label */
function showBadge(label) {
  Object.assign(part("badge"), { textContent: label ?? "", hidden: !label });
}

/**
 * @param {import("./service.js").Drawn} drawn
 * @param {string} [label] Says that it is not the job's own picture.
 */
export async function showDrawn({ files, count }, label) {
  const turn = ++latest;
  const wanted = label ? files.slice(0, 1) : files;
  const own = wanted.map((file) => URL.createObjectURL(file));
  const elements = await Promise.all(wanted.map((file, index) => elementOf(file, own[index])));
  const shown = elements.flatMap((element, index) => element ? { element, name: wanted[index].name } : []);
  if (turn !== latest || shown.length === 0) {
    own.forEach(URL.revokeObjectURL);
    if (turn === latest) showBadge("Preview. A browser cannot show the file itself.");
    return;
  }
  const areSeveral = shown.length > 1;
  const figures = shown.map(({ element, name }) =>
    areSeveral ? make("figure", {}, element, make("figcaption", { className: "help" }, name)) : element
  );
  part("view").replaceChildren(...figures);
  part("view").classList.toggle("several", areSeveral);
  showBadge(label ?? (shown.length < count ? `${shown.length} of ${count} files` : undefined));
  urls.forEach(URL.revokeObjectURL);
  urls = own;
}

export function clearView() {
  latest++;
  part("view").replaceChildren();
  showBadge(undefined);
}
