// Everything on the page is built here, from elements and text nodes, so no text is ever read as HTML.

export const byId = (id) => document.getElementById(id);

export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const button = (label, onclick, className = "") => el("button", { type: "button", className, onclick }, label);

export function link(url, ...words) {
  const isWeb = /^https?:\/\//.test(url);
  return isWeb ? el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, ...words) : el("span", {}, ...words);
}

const TAGS = new Set("p h3 ul ol li blockquote pre code em strong s hr table thead tbody tr th td".split(" "));

export function prose(node) {
  if (typeof node === "string") return node;
  const [tag, value, children] = node;
  if (tag === "a") return link(value, children.map(prose));
  return el(TAGS.has(tag) ? tag : "span", tag === "ol" && value ? { start: value } : {}, children.map(prose));
}

export const withCode = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? el("code", {}, part) : part));

export function tell(element, text) {
  element.hidden = !text;
  element.replaceChildren(...withCode(text || ""));
}

// An element whose item has not changed stays, and with it the focus, a selection and anything half typed.
export function sync(parent, items, build, keyOf = JSON.stringify) {
  const old = new Map([...parent.children].map((child) => [child.key, child]));
  const wanted = items.map((item) => old.get(keyOf(item)) ?? Object.assign(build(item), { key: keyOf(item) }));
  const kept = new Set(wanted);
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  for (const child of old.values()) if (!kept.has(child)) child.remove();
  wanted.forEach((child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at] ?? null));
  if (focused && focused !== document.activeElement) {
    const again = [...parent.querySelectorAll("a[href]")].find((one) => one.href === focused.href);
    (focused.isConnected ? focused : (again ?? parent.closest("[tabindex]")))?.focus({ preventScroll: true });
  }
}
