import { button, byId, el, link, sync, withCode } from "./dom.js";
import { attachments } from "./files.js";
import { addressOf } from "./rooms.js";

const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);
const folder = (path) => path && el("span", { title: path }, path.split(/[\\/]/).pop());
const facts = (...parts) => el("p", { className: "facts" }, parts);

function question(asked, answer) {
  const problem = el("p", { className: "problem", role: "alert", hidden: true });
  const give = (words) => answer(asked, words, problem);
  const words = el("input", { ariaLabel: "Your own answer", placeholder: "In your own words", required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    give(words.value);
  };
  const choice = ([name]) => button(capital(name), () => give(name));
  const weighed = ([name, tradeOff]) => el("li", {}, choice([name]), el("span", {}, tradeOff));
  return el(
    "article",
    { className: "card question" },
    el("p", { className: "asked" }, withCode(asked.text)),
    facts(folder(asked.place), el("span", {}, asked.id)),
    attachments(asked.files),
    asked.choices.some(([, tradeOff]) => tradeOff)
      ? el("ul", {}, asked.choices.map(weighed))
      : el("div", { className: "choices" }, asked.choices.map(choice), asked.held && button("Review the change", () => give())),
    asked.open_ended && el("form", { onsubmit }, words, el("button", {}, "Answer")),
    problem,
  );
}

export function showQuestions(questions, answer) {
  byId("waiting").hidden = byId("waiting-count").hidden = !questions.length;
  byId("waiting-count").textContent = questions.length;
  sync(byId("questions"), questions, (asked) => question(asked, answer));
}

function task({ title, status, note }) {
  return el(
    "li",
    { className: status },
    el("span", { className: "mark", role: "img", title: status, ariaLabel: status }),
    el("div", {}, title, note && el("small", {}, withCode(note))),
  );
}

function job({ id, title, status_in_words: status, room, place, lately, cost, board }) {
  const { tasks, checks, verdict, links } = board;
  const done = tasks.filter((one) => one.status === "done").length;
  const judged = verdict.length ? verdict.map(withCode) : checks.map((command) => el("code", {}, command));
  return el(
    "article",
    { className: "card job" },
    el(
      "header",
      {},
      el("h3", {}, room ? el("a", { href: addressOf(room) }, title) : title),
      el("span", { className: `status ${status}` }, status),
    ),
    lately && !title.includes(lately) && el("p", { className: "faint" }, withCode(lately)),
    tasks.length > 0 && el("progress", { max: tasks.length, value: done, ariaLabel: "Tasks done" }),
    tasks.length > 0 && el("ul", { className: "tasks" }, tasks.map(task)),
    judged.length > 0 && el("div", { className: "checks" }, el("h4", {}, "Checks"), judged.map((one) => el("p", {}, one))),
    links.map(({ label, url }) => el("p", {}, link(url, label))),
    cost && facts(`Cost: ${cost}`),
    facts(folder(place), el("span", {}, id)),
  );
}

export function showJobs(jobs) {
  byId("no-jobs").hidden = jobs.length > 0;
  sync(byId("jobs"), jobs, job);
}
