// The basket: put its exercises in order, swap any of them, and print them.

import { call } from "../core/api.js";
import { bank } from "../core/bank.js";
import { addToBasket, basket, identity, isInBasket, replaceInBasket } from "../core/basket.js";
import { h, region } from "../core/dom.js";
import { counted, language, phrases } from "../core/language.js";
import { attempt, toast } from "../core/toast.js";
import { card } from "../parts/card.js";
import { button, empty, heading, notes, panel } from "../parts/controls.js";
import { Job } from "../parts/job.js";
import { printing } from "../parts/printing.js";
import { relatedButtons } from "../parts/related.js";
import { typeset } from "../parts/typeset.js";

const t = phrases({
  title: ["Basket", "试题篮"],
  size: [
    (count) => `${counted(count, "exercise")}, kept in this browser`,
    (count) => `共 ${count} 道题，保存在此浏览器中`,
  ],
  empty: [
    "Add exercises to the basket, and they become a sheet here.",
    "把题目加入试题篮，就能在这里生成练习卷。",
  ],
  browse: ["Browse the bank", "去题库选题"],
  sheet: ["Mathematics practice", "数学练习"],
  swap: ["Swap", "换一题"],
  noOther: ["The bank has nothing else close to this one.", "题库中没有其他相近的题目。"],
  up: ["Move up", "上移"],
  down: ["Move down", "下移"],
  remove: ["Take out", "移出"],
  removed: ["Taken out of the basket.", "已移出试题篮。"],
  clear: ["Empty the basket", "清空"],
  cleared: ["The basket is empty.", "试题篮已清空。"],
  practice: ["Practice for these mistakes", "当作错题，生成巩固练习"],
  practiceSheet: ["Follow-up practice", "巩固练习"],
  notes: ["Not covered", "未能覆盖"],
  because: [(mistake) => `For ${mistake}: `, (mistake) => `对应 ${mistake}：`],
});

const CANDIDATES = 8;
/** For an exercise that was swapped in or out, the original and its candidates. Swapping goes round them. */
const rings = new Map();
bank.watch(() => rings.clear());

async function swap(exercise) {
  let ring = rings.get(identity(exercise));
  if (!ring) {
    const body = { questions: [exercise], seen: basket.value, k: CANDIDATES, language };
    const [{ candidates }] = await call("parallel", body);
    ring = [exercise, ...candidates.map((match) => match.exercise)];
    await typeset(ring);
  }
  const place = ring.findIndex((each) => identity(each) === identity(exercise));
  const next = [...ring.slice(place), ...ring.slice(0, place)].find((each) => !isInBasket(each));
  if (!next) return toast(t.noOther);
  rings.set(identity(next), ring);
  return replaceInBasket(exercise, next);
}

function move(from, to) {
  basket.set(basket.value.toSpliced(from, 1).toSpliced(to, 0, basket.value[from]));
}

function takeOut(exercises, message) {
  const before = basket.value;
  basket.set(before.filter((each) => !exercises.includes(each)));
  toast(message, () => {
    const since = basket.value;
    basket.set(before);
    addToBasket(...since);
  });
}

function item(exercise, index, all) {
  const tool = (name, image, onclick, disabled) =>
    button(t[name], onclick, { look: "icon", image, disabled, key: name + identity(exercise) });
  const above = h(
    "div.row.apart",
    h("span.number", index + 1),
    h(
      "div.row",
      tool("up", "up", () => move(index, index - 1), index === 0),
      tool("down", "down", () => move(index, index + 1), index === all.length - 1),
      tool("remove", "close", () => takeOut([exercise], t.removed)),
    ),
  );
  const swapButton = button(t.swap, () => attempt(() => swap(exercise)), { image: "swap" });
  return card(exercise, { above, actions: [swapButton, relatedButtons(exercise)] });
}

function showPractice() {
  const print = printing();
  const suggestion = ({ exercise, mistake, reasons }) =>
    card(exercise, { above: h("p.reasons", t.because(mistake), reasons[0]) });
  const job = new Job(({ items, notes: gaps }) => [
    items.length > 0 && print(t.practiceSheet, [{ exercises: items.map((each) => each.exercise) }]),
    notes(t.notes, gaps),
    items.map(suggestion),
  ]);
  panel(t.practiceSheet, job.show());
  job.run(async () => {
    const practice = await call("practice", { mistakes: basket.value, language });
    await typeset(practice.items.map((each) => each.exercise));
    return practice;
  });
}

const print = printing();
const body = region("div.stack", () => {
  const exercises = basket.value;
  if (!exercises.length)
    return [heading(t.title), empty(h("p", t.empty), h("a", { href: "#bank" }, t.browse))];
  return [
    h(
      "div.row.apart",
      heading(t.title, t.size(exercises.length)),
      h(
        "div.row",
        button(t.practice, showPractice),
        button(t.clear, () => takeOut(exercises, t.cleared), { look: "plain danger" }),
      ),
    ),
    print(t.sheet, [{ exercises }]),
    exercises.map(item),
  ];
});

async function refresh() {
  await attempt(() => typeset(basket.value));
  body();
}

basket.watch(() => location.hash === "#basket" && refresh());

export function view() {
  refresh();
  return body();
}
