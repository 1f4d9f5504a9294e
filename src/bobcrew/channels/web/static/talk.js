import { button, byId, el, prose, sync } from "./dom.js";
import { attachments, picture, showPage } from "./files.js";

const NEAR_THE_END_PIXELS = 60;
const scroll = byId("scroll");
let atTheEnd = true;

// A brief that is taller than the window is read from its picture down.
export function toTheEnd() {
  const last = byId("lines").lastElementChild;
  const top = (element) => element.getBoundingClientRect().top;
  const wanted = last?.querySelector(".brief") ? top(last) - top(scroll) : scroll.scrollHeight;
  atTheEnd = true;
  scroll.scrollTop += Math.max(wanted, 0);
}

let lastTop = 0;
scroll.addEventListener("scroll", () => {
  // Content that grows, as when a picture loads, is no wish to leave the end.
  const near = scroll.scrollHeight - scroll.scrollTop - scroll.clientHeight < NEAR_THE_END_PIXELS;
  atTheEnd = near || (atTheEnd && scroll.scrollTop >= lastTop);
  lastTop = scroll.scrollTop;
});
const growth = new ResizeObserver(() => atTheEnd && toTheEnd());
[scroll, scroll.firstElementChild].forEach((element) => growth.observe(element));

function section(title, items) {
  return items.length > 0 && el("section", {}, el("h4", {}, title), el("ul", {}, items.map((item) => el("li", {}, item))));
}

function card({ brief, plan }, room, choices) {
  const inThreeD = () => showPage(brief.goal, [brief.picture], `preview?${new URLSearchParams({ room, plan })}`);
  return el(
    "section",
    { className: "card brief", ariaLabel: "Brief" },
    brief.picture && el("div", { className: "stage" }, picture(brief.picture), plan && button("View in 3D", inThreeD)),
    el("h3", {}, brief.goal),
    el(
      "div",
      { className: "sections" },
      section("In scope", brief.in_scope),
      section("Out of scope", brief.out_of_scope),
      section("Constraints", brief.constraints),
      section("Next steps", brief.next_steps.map((step) => `${step.bot}: ${step.text}`)),
    ),
    el("footer", {}, el("p", {}, el("strong", {}, "Estimate "), brief.estimate), choices),
  );
}

function heading(speaker, at) {
  const when = at && new Date(at * 1000);
  const today = when && when.toDateString() === new Date().toDateString();
  const shown = when && when.toLocaleString([], { timeStyle: "short", ...(today ? {} : { dateStyle: "medium" }) });
  return el("header", {}, el("strong", {}, speaker), when && el("time", { dateTime: when.toISOString() }, shown));
}

function article(line, room, press) {
  const choice = (label) => button(label, () => press(line.reply, label), label === "Approve" ? "primary" : "");
  const choices = line.choices.length > 0 && el("div", { className: "choices" }, line.choices.map(choice));
  const said = [el("div", { className: "prose" }, line.body.map(prose)), attachments(line.files)];
  return el(
    "article",
    { className: line.role },
    line.role !== "system" && heading(line.speaker, line.at),
    line.replaced ? el("details", {}, el("summary", {}, "An earlier brief"), said) : said,
    line.card ? card(line.card, room, choices) : choices,
  );
}

export function showTalk(talk, room, press) {
  const keyOf = (line) => JSON.stringify([line.id, line.choices, line.replaced, !!line.card]);
  sync(byId("lines"), talk.lines, (line) => article(line, room, press), keyOf);
}

export function showDrafts(talk, drafts) {
  const open = talk.busy ? drafts.filter(([speaker]) => !talk.answered.includes(speaker)) : [];
  const draft = ([speaker, body]) => {
    return el("article", { className: "bot" }, heading(speaker), el("div", { className: "prose" }, body.map(prose)));
  };
  sync(byId("drafts"), open, draft);
  byId("busy").hidden = !talk.busy;
}
