// A file is fetched as bytes and given a type from this list, so none can run in the page's origin.

import { button, byId, el } from "./dom.js";
import { request } from "./server.js";

const PICTURES = new Map(Object.entries({ png: "png", jpg: "jpeg", jpeg: "jpeg", gif: "gif", webp: "webp" }));
const PAGES = new Set(["html", "htm"]);
const TEXTS = new Set(["md", "txt", "json", "csv"]);
const DIFF = /\.(diff|patch)(\.txt)?$/i;

const dialog = byId("viewer");
const addresses = new Map();
const ending = (file) => file.name.split(".").pop().toLowerCase();
const fetched = (file) => request(`files/${file.hash}`);

async function address(file, type) {
  const key = `${file.hash} ${type}`;
  if (!addresses.has(key)) {
    addresses.set(key, URL.createObjectURL(new Blob([await (await fetched(file)).arrayBuffer()], { type })));
  }
  return addresses.get(key);
}

async function show(title, files, content) {
  const place = el("div", {}, el("p", { className: "faint" }, "Loading"));
  byId("viewer-title").textContent = title;
  byId("viewer-files").replaceChildren(...files.map(download));
  byId("viewer-body").replaceChildren(place);
  if (!dialog.open) dialog.showModal();
  place.replaceChildren(await content().catch((error) => el("p", { className: "problem" }, error.message)));
}

export function showPage(title, files, path) {
  show(title, files, async () => {
    const page = await (await request(path)).text();
    const frame = el("iframe", { title, sandbox: "allow-scripts", src: "/static/frame.html" });
    frame.addEventListener("load", () => frame.contentWindow.postMessage(page, "*"), { once: true });
    return frame;
  });
}

function download(file) {
  const save = async () => el("a", { href: await address(file, "application/octet-stream"), download: file.name }).click();
  const made = button(file.name, () => save().catch((error) => show(file.name, [], () => Promise.reject(error))), "file");
  made.ariaLabel = `Download ${file.name}`;
  return made;
}

function image(file) {
  const made = el("img", { alt: file.name });
  address(file, `image/${PICTURES.get(ending(file))}`).then((src) => (made.src = src), () => {});
  return made;
}

export const picture = (file) => button(image(file), () => show(file.name, [file], async () => image(file)), "picture");

function diff(file) {
  const made = el("pre", { className: "diff", tabIndex: 0 });
  const marked = (line) => el("span", { className: { "+": "added", "-": "removed" }[line[0]] ?? "" }, `${line}\n`);
  fetched(file)
    .then(async (response) => (await response.text()).trimEnd().split("\n").forEach((line) => made.append(marked(line))))
    .catch((error) => made.append(error.message));
  return made;
}

function opener(file, files) {
  const text = async () => el("pre", { tabIndex: 0 }, await (await fetched(file)).text());
  if (DIFF.test(file.name)) return false;
  if (TEXTS.has(ending(file))) return button(`Read ${file.name}`, () => show(file.name, files, text));
  return PAGES.has(ending(file)) && button("Open the preview", () => showPage(file.name, files, `files/${file.hash}`));
}

export function attachments(files) {
  const shown = (file) => (PICTURES.has(ending(file)) ? picture(file) : DIFF.test(file.name) && diff(file));
  const ways = el("div", { className: "choices" }, files.map((file) => opener(file, files)), files.map(download));
  return files.length > 0 && el("div", { className: "files" }, files.map(shown), ways);
}

byId("viewer-close").onclick = () => dialog.close();
dialog.onclose = () => dialog.open || byId("viewer-body").replaceChildren();
addEventListener("message", ({ source, data }) => {
  if (data === "close" && source === dialog.querySelector("iframe")?.contentWindow) dialog.close();
});
