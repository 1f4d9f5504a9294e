// Where the user is, and what the page does about each piece of news.

import { carryOver, composeIn, onSend, write } from "./composer.js";
import { byId, tell } from "./dom.js";
import { addressOf, showRooms } from "./rooms.js";
import { follow, request, token } from "./server.js";
import { showDrafts, showTalk, toTheEnd } from "./talk.js";
import { showJobs, showQuestions } from "./work.js";

const GENERAL = "general";
const LINES = 100;
const MAX_LINES = 2000;
const PHASES = { discovery: "Asking", synthesis: "Planning", approval: "Awaits a yes", execution: "Building", review: "In review" };

const app = byId("app");
let place = {};
let view = {};
let feed = new AbortController();
let receipt = Promise.resolve();
let followed = null;
let acting = false;

const entry = () => view.rooms?.entries.find((one) => one.id === place.room);
const isReadOnly = () => Boolean(place.between || entry()?.service);
const go = (room) => (location.hash = addressOf(room));

function signedIn(is, refused = false) {
  app.hidden = !is;
  byId("sign-in").hidden = is;
  byId("refused").hidden = !refused;
  if (is) return;
  feed.abort();
  token.forget();
  byId("token").focus();
}

function showPane(pane) {
  app.dataset.pane = pane;
  for (const tab of byId("panes").children) tab.ariaPressed = String(tab.dataset.pane === pane);
  acknowledge();
}

// A reply counts as delivered only once it has been on the screen.
function acknowledge() {
  const unseen = view.talk?.lines.filter((line) => line.unseen) ?? [];
  if (!unseen.length || document.hidden || !byId("talk").offsetParent) return;
  const body = { room: place.room, replies: unseen.map((line) => line.reply) };
  receipt = request("shown", { body }).catch(() => {});
}

async function send(message, room = place.room) {
  // A yes counts only for a brief that Bob knows to have been shown.
  await receipt;
  const answer = await (await request("messages", { body: { room, ...message } })).json();
  tell(byId("problem"), "");
  if (answer.message) followed = answer.message;
  if (answer.room !== place.room) go(answer.room);
  byId("printed").textContent = answer.replies?.map((reply) => reply.text).join("\n") ?? "";
  byId("printed").hidden = !answer.replies || answer.room !== room;
  toTheEnd();
  goAlong();
}

async function act(problem, action) {
  if (acting) return;
  acting = true;
  await action().then(() => tell(problem, ""), (error) => tell(problem, error.message));
  acting = false;
}

function press(pressed, text) {
  act(byId("problem"), () => send({ text, pressed }));
  if (text === "Change" || matchMedia("(pointer: fine)").matches) byId("text").focus();
}

function answer({ id, about, held }, words, problem) {
  const room = isReadOnly() ? GENERAL : place.room;
  act(problem, async () => {
    await (held ? request("reviews", { body: { room, about } }) : send({ text: `answer ${id}: ${words}`, about }, room));
    go(room);
    showPane("talk");
    toTheEnd();
  });
}

// Bob may take a message on to another room, such as a new project's.
function goAlong() {
  const [message, room] = view.talk?.latest ?? [];
  if (message !== followed || room === place.room) return;
  carryOver(place.room, room);
  go(room);
}

function showHeader() {
  const pair = view.rooms.pairs.find(([name]) => name === place.between);
  const title = pair?.[1] ?? entry().title;
  const about = [PHASES[view.talk.phase], view.talk.members.join(", ")];
  byId("title").textContent = title;
  byId("about").textContent = place.between ? `For ${entry().title}` : about.filter(Boolean).join(" · ");
  document.title = `${view.questions.length ? `(${view.questions.length}) ` : ""}${title} · Bob`;
  byId("composer").hidden = isReadOnly();
  const whose = place.between ? "Only these two bots talk here." : `This room is a chat on ${entry().service}.`;
  tell(byId("read-only"), isReadOnly() && `${whose} You can read along.`);
  byId("empty").hidden = view.talk.lines.length > 0 || isReadOnly();
  byId("earlier").hidden = !view.talk.earlier || place.count >= MAX_LINES;
}

function take(news) {
  Object.assign(view, news);
  if (app.hidden) signedIn(true);
  tell(byId("trouble"), view.fault);
  if (!view.talk) return;
  if (news.rooms) showRooms(view.rooms, place);
  if (news.questions) showQuestions(view.questions, answer);
  if (news.jobs) showJobs(view.jobs);
  if (news.talk) showTalk(view.talk, place.room, press);
  showHeader();
  showDrafts(view.talk, view.drafts);
  if (!news.talk) return;
  acknowledge();
  goAlong();
}

function trouble(refusal) {
  if (refusal.status === 401) return signedIn(false, true);
  if (refusal.status === 400) return location.replace(addressOf(GENERAL));
  signedIn(true);
  tell(byId("trouble"), `${refusal.message} This page keeps trying.`);
}

// A browser allows only six connections to one server, so a tab that is out of sight keeps none.
function connect() {
  feed.abort();
  if (!token.get()) return signedIn(false);
  if (!document.hidden) follow(place, (feed = new AbortController()).signal, take, trouble);
}

function arrive() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [room, between] = [given.get("room") || GENERAL, given.get("between")];
  if (given.has("token")) {
    token.set(given.get("token"));
    history.replaceState(null, "", addressOf(room));
  }
  place = { room, count: LINES, ...(between && { between }) };
  view = {};
  followed = null;
  for (const id of ["lines", "drafts"]) byId(id).replaceChildren();
  for (const id of ["problem", "printed"]) tell(byId(id), "");
  composeIn(room);
  showPane("talk");
  toTheEnd();
  connect();
}

function onSubmit(id, handle) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    handle();
  };
}

onSubmit("sign-in", () => {
  const given = byId("token").value.trim();
  token.set(new URLSearchParams(given.split("#")[1]).get("token") ?? given);
  byId("sign-in").reset();
  connect();
});
onSubmit("new-room", () => {
  act(byId("room-problem"), async () => {
    const made = await (await request("rooms", { body: { room: byId("room-name").value } })).json();
    byId("new-room").reset();
    go(made.room);
    showPane("talk");
    byId("text").focus();
  });
});
onSend(send);
byId("sign-out").onclick = () => {
  token.forget();
  location.reload();
};
byId("skip").onclick = () => byId("text").focus();
byId("earlier").onclick = () => {
  place.count = Math.min(2 * place.count, MAX_LINES);
  connect();
};
byId("room-list").onclick = ({ target }) => void (target.closest("a") && showPane("talk"));
for (const tab of byId("panes").children) tab.onclick = () => showPane(tab.dataset.pane);
for (const example of byId("empty").querySelectorAll("button")) example.onclick = () => write(example.textContent);
addEventListener("hashchange", arrive);
addEventListener("resize", acknowledge);
document.addEventListener("visibilitychange", connect);
arrive();
