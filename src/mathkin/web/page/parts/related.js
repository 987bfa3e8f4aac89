// From one exercise to others: its similar ones and its variants, each in a panel.

import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { language, phrases } from "../core/language.js";
import { basketButton, card, reasons } from "./card.js";
import { button, empty, notice, panel } from "./controls.js";
import { Job } from "./job.js";
import { question, typeset } from "./typeset.js";

const t = phrases({
  similar: ["Similar", "相似题"],
  similarTitle: ["Similar exercises", "相似题"],
  nothingClose: [
    "Nothing close is in the bank. These are the nearest.",
    "题库中没有很相似的题，以下是最接近的。",
  ],
  nothing: ["No other exercise was found.", "没有找到其他题目。"],
  variants: ["Fresh numbers", "换数字"],
  variantsTitle: ["The same problem with fresh numbers", "同一道题，换一组数字"],
  again: ["Make others", "再换一批"],
});

const SIMILAR = 10;
const VARIANTS = 3;

/** The `extra` of an exercise whose key is only the solver's answer. */
export const SOLVER_KEY = { "key by": "solver" };

/** Variants rest on the solver agreeing with a key, which proves nothing if the key is its own. */
export const canVary = ({ answer, extra }) => answer.trim() !== "" && extra["key by"] !== "solver";

export async function findSimilar(body, options) {
  const matches = await call("similar", { k: SIMILAR, ...body }, options);
  await typeset(matches.map((match) => match.exercise));
  return matches;
}

/** `show` makes the card of an exercise, given what stands above it. */
export function matchList(matches, show) {
  if (!matches.length) return empty(t.nothing);
  return [
    !matches.some((match) => match.close) && notice("warn", t.nothingClose),
    matches.map((match) => show(match.exercise, reasons(match))),
  ];
}

export async function makeVariants(exercise, count) {
  const seed = Math.floor(Math.random() * 2 ** 31);
  const variants = await call("variants", { exercise, count, seed, language });
  await typeset(variants.exercises);
  return variants;
}

function showSimilar(exercise) {
  const show = (found, above) => card(found, { above, actions: basketButton(found) });
  const job = new Job((matches) => matchList(matches, show));
  panel(t.similarTitle, h("blockquote", question(exercise)), job.show());
  job.run(() => findSimilar({ query: exercise }));
}

function showVariants(exercise) {
  const make = () => job.run(() => makeVariants(exercise, VARIANTS));
  const job = new Job(({ exercises, reason }) => [
    reason && notice("warn", reason),
    exercises.map((variant) => card(variant, { isOpen: true, actions: basketButton(variant) })),
    exercises.length > 0 && h("div", button(t.again, make, { image: "swap", key: "again" })),
  ]);
  panel(t.variantsTitle, h("blockquote", question(exercise)), job.show());
  make();
}

export const relatedButtons = (exercise) => [
  button(t.similar, () => showSimilar(exercise), { look: "plain" }),
  canVary(exercise) && button(t.variants, () => showVariants(exercise), { look: "plain" }),
];
