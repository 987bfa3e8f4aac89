// Buttons, fields and other small pieces. A field reads and writes one property of a plain object.

import { h } from "../core/dom.js";
import { phrases } from "../core/language.js";
import { worded } from "../core/messages.js";
import { icon } from "./icons.js";

const t = phrases({
  close: ["Close", "关闭"],
  more: [(count) => `… and ${count} more`, (count) => `……还有 ${count} 条`],
});

/** `look` is "", "primary", "plain" or "icon", which shows the icon alone. */
export function button(label, onclick, { look = "", image, key, ...attributes } = {}) {
  const named = look === "icon" && { "aria-label": label, title: label };
  const all = { type: "button", class: look, "data-key": key, onclick, ...named, ...attributes };
  return h("button", all, image && icon(image), !named && label);
}

export const submit = (label, image) => h("button.primary", image && icon(image), label);

export function formOf(selector, action, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    action();
  };
  return h(`form.${selector}`, { onsubmit }, children);
}

export const labelled = (label, control) => h("label.field", h("span", label), control);

export function input(state, name, attributes, tag = "input") {
  const oninput = (event) => (state[name] = event.target.value);
  return h(tag, { value: state[name], oninput, "data-key": name, ...attributes });
}

/** `options` are pairs of a value and its label. */
export function select(state, name, options, onChange) {
  const onchange = (event) => {
    state[name] = event.target.value;
    onChange?.();
  };
  const items = options.map(([value, label]) => h("option", { value }, label));
  return h("select", { value: state[name] ?? "", onchange, "data-key": name }, items);
}

export function checkbox(label, state, name, onChange) {
  const onchange = (event) => {
    state[name] = event.target.checked;
    onChange?.();
  };
  return h("label.check", h("input", { type: "checkbox", checked: state[name], onchange }), label);
}

/** A row of radio buttons that look like tabs. */
export function segments(label, state, name, options, onChange) {
  const item = ([value, text]) => {
    const onchange = () => {
      state[name] = value;
      onChange();
    };
    const attributes = { type: "radio", name, checked: state[name] === value, "data-key": value, onchange };
    return h("label", h("input", attributes), h("span", text));
  };
  return h("div.segments", { role: "radiogroup", "aria-label": label }, options.map(item));
}

/** `tone` is "good", "warn", "bad" or none. */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);
export const notice = (tone, ...children) => h(`div.notice.${tone}`, children);
export const empty = (...children) => h("div.empty", children);
export const heading = (title, lead) => h("div.heading", h("h1", title), h("p.quiet", lead));

export function table(headings, rows) {
  const head = h(
    "tr",
    headings.map((text) => h("th", { scope: "col" }, text)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      cells.map((cell) => h("td", [cell])),
    ),
  );
  return h("div.scroll", { tabindex: 0 }, h("table", h("thead", head), h("tbody", body)));
}

/** The library's notes, of which there may be `count` in all. */
export function notes(title, messages, count = messages.length) {
  const items = messages.map((message) => h("li", worded(message)));
  const rest = count > messages.length && h("li", t.more(count - messages.length));
  return count > 0 && notice("warn", h("strong", title), h("ul", items, rest));
}

/** Open a modal panel, and return the function that closes it. */
export function panel(title, ...children) {
  const close = () => element.close();
  const element = h(
    "dialog",
    {
      "aria-label": title,
      onclose: () => element.remove(),
      onmousedown: (event) => event.target === element && close(),
    },
    h(
      "div.stack",
      h("div.row.apart", h("h2", title), button(t.close, close, { look: "icon", image: "close" })),
      children,
    ),
  );
  document.body.appendChild(element).showModal();
  return close;
}
