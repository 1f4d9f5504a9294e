import { button, byId, tell } from "./dom.js";

const MAX_BYTES = 20 * 1024 * 1024;
const [form, box, picker] = ["composer", "text", "picker"].map(byId);
const unsent = new Map();
let draft = { text: "", files: [] };

function show() {
  const chip = (file) => {
    const made = button(`${file.name} ×`, () => {
      change({ files: draft.files.filter((other) => other !== file) });
      box.focus();
    });
    return Object.assign(made, { ariaLabel: `Remove ${file.name}` });
  };
  if (box.value !== draft.text) box.value = draft.text;
  byId("attached").replaceChildren(...draft.files.map(chip));
}

// A message that is sent again unchanged keeps its key, so Bob acts on it once.
function change(changes) {
  Object.assign(draft, changes, { key: crypto.randomUUID() });
  show();
}

function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.slice(reader.result.lastIndexOf(",") + 1) });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Attach it again.`));
    reader.readAsDataURL(file);
  });
}

function attach(files) {
  const all = [...draft.files, ...files];
  const tooLarge = all.reduce((sum, file) => sum + file.size, 0) > MAX_BYTES;
  tell(byId("problem"), tooLarge && `A message takes at most ${MAX_BYTES / 1024 / 1024} MB of files. Attach less.`);
  if (!tooLarge) change({ files: all });
}

export function write(text) {
  change({ text });
  box.focus();
}

// What is half written stays with its room.
export function composeIn(room) {
  if (!unsent.has(room)) unsent.set(room, { text: "", files: [] });
  draft = unsent.get(room);
  show();
}

export function carryOver(from, to) {
  if (unsent.get(to)?.text) return;
  unsent.set(to, unsent.get(from));
  unsent.delete(from);
}

export function onSend(send) {
  let sending = false;
  form.onsubmit = async (event) => {
    event.preventDefault();
    const [sent, { text, files, key }] = [draft, draft];
    if (sending || !(text.trim() || files.length)) return;
    sending = true;
    try {
      await send({ text, key, files: await Promise.all(files.map(encoded)) });
      sent.text = sent.text.startsWith(text) ? sent.text.slice(text.length) : sent.text;
      sent.files = sent.files.filter((file) => !files.includes(file));
      change({});
    } catch (error) {
      tell(byId("problem"), error.message);
    }
    sending = false;
  };
}

box.oninput = () => change({ text: box.value });
box.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
byId("attach").onclick = () => picker.click();
picker.onchange = () => {
  attach(picker.files);
  picker.value = "";
};
byId("talk").ondragover = (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
};
byId("talk").ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  attach(event.dataTransfer.files);
};
