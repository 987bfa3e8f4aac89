// An exercise on a card.

import { addToBasket, basket, isInBasket, replaceInBasket } from "../core/basket.js";
import { fill, h } from "../core/dom.js";
import { language, languageOf, phrases } from "../core/language.js";
import { badge, button } from "./controls.js";
import { icon } from "./icons.js";
import { field, question } from "./typeset.js";

const t = phrases({
  add: ["Add to basket", "加入试题篮"],
  added: ["In the basket", "已加入"],
  reveal: ["Key and working", "答案与解析"],
  key: ["Key", "答案"],
  noKey: ["none", "无"],
  duplicate: ["Duplicate", "重复题"],
  variant: ["Variant", "变式题"],
  close: ["Close match", "相似题"],
  weak: ["Weak match", "不太相似"],
  separator: ["; ", "；"],
});

/** The columns that mathkin itself gives to a paper's questions and to variants. */
const OWN_COLUMNS = new Map([
  ["section", "大题"],
  ["number", "题号"],
  ["marks", "分值"],
  ["source", "来源"],
  ["variant of", "原题"],
]);
export const columnName = (name) => (language === "zh" && OWN_COLUMNS.get(name)) || name;

const SHOWN_COLUMNS = 3;
const toggles = new WeakMap();

basket.watch(() => document.querySelectorAll(".basket-toggle").forEach((each) => toggles.get(each)()));

export function basketButton(exercise) {
  const element = button("", () =>
    isInBasket(exercise) ? replaceInBasket(exercise) : addToBasket(exercise),
  );
  const draw = () => {
    const isIn = isInBasket(exercise);
    element.className = isIn ? "basket-toggle on" : "basket-toggle";
    return fill(element, icon(isIn ? "tick" : "plus"), isIn ? t.added : t.add);
  };
  toggles.set(element, draw);
  return draw();
}

export function keyLine(exercise, label = t.key) {
  return h("div.key", h("span.quiet", label), exercise.answer.trim() ? field(exercise, "answer") : t.noKey);
}

export const solution = (exercise) => [keyLine(exercise), exercise.analysis && field(exercise, "analysis")];

export function working(lines) {
  return (
    lines.length > 0 &&
    h(
      "ol.working",
      lines.map((line) => h("li", { lang: languageOf(line) }, line)),
    )
  );
}

export function facts(exercise) {
  const isShort = ([, value]) => ["string", "number"].includes(typeof value) && /^.{1,20}$/.test(value);
  const columns = Object.entries(exercise.extra).filter(isShort).slice(0, SHOWN_COLUMNS);
  return h(
    "div.facts",
    exercise.concepts.map((concept) => badge(concept.split("->").at(-1))),
    columns.map(([name, value]) => h("span", `${columnName(name)} ${value}`)),
    exercise.id && h("span", `#${exercise.id}`),
  );
}

/** How a match is related to what was searched for, and why. */
export function reasons({ relation, close, reasons }) {
  const kind = relation === "similar" ? (close ? "close" : "weak") : relation;
  const tone = { duplicate: "warn", weak: "" }[kind] ?? "good";
  return h("p.reasons", badge(t[kind], tone), " ", reasons.join(t.separator));
}

/** `above` stands before the question, `tools` beside its key, and `actions` along the bottom. */
export function card(exercise, { above, tools, actions, isOpen = false } = {}) {
  const key = h("div.stack.tight", solution(exercise), tools && h("div.row", tools));
  return h(
    "article.card.exercise",
    above,
    question(exercise),
    facts(exercise),
    h("details", { open: isOpen }, h("summary", t.reveal), key),
    actions && h("div.row.actions", actions),
  );
}
