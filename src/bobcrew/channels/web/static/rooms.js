import { byId, el, sync } from "./dom.js";

const STATES = { working: "working", asking: "needs you" };

export const addressOf = (room, between) => `#${new URLSearchParams(between ? { room, between } : { room })}`;

function row({ heading, title, href, inner, current, state, unread }) {
  if (heading) return el("h2", {}, heading);
  return el(
    "a",
    { href, title, className: inner ? "inner" : "", ariaCurrent: current ? "page" : null },
    el("span", { className: "name" }, title),
    state && el("span", { className: `dot ${state}`, role: "img", title: STATES[state], ariaLabel: STATES[state] }),
    unread > 0 && !current && el("span", { className: "count", ariaLabel: `${unread} unread` }, String(unread)),
  );
}

export function showRooms({ entries, pairs }, place) {
  const item = ({ id, title, origin, state, unread }) => {
    return { title, state, unread, href: addressOf(id), inner: !!origin, current: id === place.room && !place.between };
  };
  const pair = ([name, title]) => ({ title, href: addressOf(place.room, name), current: name === place.between });
  const under = (heading, items) => (items.length ? [{ heading }, ...items] : []);
  const services = [...new Set(entries.map((entry) => entry.service))];
  const items = services.flatMap((service) => {
    return under(service ?? "Rooms", entries.filter((entry) => entry.service === service).map(item));
  });
  sync(byId("room-list"), [...items, ...under("Between bots", pairs.map(pair))], row);
}
