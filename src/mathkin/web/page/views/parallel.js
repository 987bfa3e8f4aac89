// A parallel paper: beside each question, another of the same kind, which can be swapped.

import { call, form } from "../core/api.js";
import { bank } from "../core/bank.js";
import { basket, identity } from "../core/basket.js";
import { h, region } from "../core/dom.js";
import { kept } from "../core/kept.js";
import { counted, language, phrases } from "../core/language.js";
import { attempt, toast } from "../core/toast.js";
import { facts, keyLine, reasons } from "../parts/card.js";
import { badge, button, heading, notes, notice } from "../parts/controls.js";
import { dropZone } from "../parts/drop.js";
import { Job } from "../parts/job.js";
import { printing } from "../parts/printing.js";
import { canVary, makeVariants } from "../parts/related.js";
import { question, typeset } from "../parts/typeset.js";

const t = phrases({
  title: ["Parallel paper", "平行卷"],
  lead: [
    "For each question of a paper, another of the same kind and method.",
    "为试卷的每道题，配一道题型和解法相同的题。",
  ],
  drop: ["Drop a paper here, or choose one", "把试卷拖到这里，或点击选择"],
  formats: [
    "Word, LaTeX, text, Excel or CSV. It is not added to the bank.",
    "支持 Word、LaTeX、文本、Excel、CSV，不会加入题库。",
  ],
  fromBasket: [
    (count) => `Or use the basket's ${counted(count, "exercise")}`,
    (count) => `或使用试题篮中的 ${count} 道题`,
  ],
  basket: ["The basket", "试题篮"],
  close: ["Start another", "换一份试卷"],
  closed: ["The paper is closed.", "试卷已关闭。"],
  notes: ["Not read from the file", "文件中未能读取的内容"],
  gaps: [
    (numbers) => `Left out of the new paper, which is renumbered: question ${numbers.join(", ")}.`,
    (numbers) => `第 ${numbers.join("、")} 题没有配到题目，新卷将略去并重新编号。`,
  ],
  original: ["Original", "原题"],
  swap: [(place, count) => `Swap (${place} of ${count})`, (place, count) => `换一题（${place}/${count}）`],
  fresh: ["Fresh numbers", "换数字"],
  keep: ["Keep the original", "保留原题"],
  back: ["Undo", "撤销"],
});

/** Each row is a question, its candidates, the `place` of the chosen one, and any `own` that stands in for it. */
const paper = await kept("paper", null);

const chosen = (row) => row.own?.exercise ?? row.candidates[row.place]?.exercise;

function change(index, changes) {
  const { rows } = paper.value;
  paper.set({ ...paper.value, rows: rows.with(index, { ...rows[index], ...changes }) });
}

const building = new Job(() => null);

function build(name, read) {
  building.run(async (options) => {
    const { exercises, notes: remarks } = await read(options);
    const counterparts = await call("parallel", { questions: exercises, language }, options);
    const rows = counterparts.map((counterpart) => ({ ...counterpart, place: 0 }));
    paper.set({ name, rows, remarks: remarks.map(({ place, cause }) => `${place}: ${cause}`) });
  });
}

function start() {
  const fromFile = (file) => build(file.name, (options) => call("read", form({ file }), options));
  const fromBasket = () => build(t.basket, () => ({ exercises: basket.value, notes: [] }));
  return [
    dropZone(t.drop, t.formats, fromFile),
    basket.value.length > 0 &&
      h("div", button(t.fromBasket(basket.value.length), fromBasket, { image: "basket" })),
    building.show(),
  ];
}

function pair(row, index) {
  const { candidates, place, own } = row;
  const exercise = chosen(row);
  const swap = () => change(index, { place: (place + 1) % candidates.length });
  const freshen = async () => {
    const { exercises, reason } = await makeVariants(row.question, 1);
    return exercises.length
      ? change(index, { own: { exercise: exercises[0], kind: "fresh" } })
      : toast(reason);
  };
  const keep = () => change(index, { own: { exercise: row.question, kind: "original" } });
  const actions = own
    ? button(t.back, () => change(index, { own: null }))
    : [
        exercise &&
          button(t.swap(place + 1, candidates.length), swap, {
            image: "swap",
            disabled: candidates.length < 2,
          }),
        canVary(row.question) && button(t.fresh, () => attempt(freshen), { look: "plain" }),
        button(t.keep, keep, { look: "plain" }),
      ];
  return h(
    "article.card.sides.pair",
    h(
      "div.side.bare",
      h("div.row", h("span.number", index + 1), h("span.quiet", t.original)),
      question(row.question),
    ),
    h(
      exercise ? "div.side.good" : "div.side.warn",
      own
        ? h("p", badge(t[own.kind]))
        : [exercise && reasons(candidates[place]), row.note && h("p.quiet", row.note)],
      exercise && [question(exercise), keyLine(exercise), facts(exercise)],
      h("div.row", actions),
    ),
  );
}

function close() {
  const before = paper.value;
  paper.set(null);
  toast(t.closed, () => paper.set(before));
}

const print = printing();
const body = region("div.stack", () => {
  if (!paper.value) return start();
  const { name, rows, remarks } = paper.value;
  const exercises = rows.map(chosen).filter(Boolean);
  const gaps = rows.flatMap((row, index) => (chosen(row) ? [] : [index + 1]));
  return [
    h("div.row.apart", h("h2", name), button(t.close, close)),
    notes(t.notes, remarks),
    gaps.length > 0 && notice("warn", t.gaps(gaps)),
    exercises.length > 0 && print(t.title, [{ exercises }]),
    rows.map(pair),
  ];
});

async function refresh() {
  await attempt(() => typeset(paper.value?.rows.flatMap((row) => [row.question, chosen(row)]) ?? []));
  body();
}

paper.watch(refresh);

// Otherwise a key that has been corrected would still be printed.
bank.watch((stored) => {
  if (!stored || !paper.value) return;
  const current = (match) =>
    identity(match.exercise) === identity(stored) ? { ...match, exercise: stored } : match;
  const rows = paper.value.rows.map((row) => ({
    ...row,
    candidates: row.candidates.map(current),
    own: row.own && current(row.own),
  }));
  paper.set({ ...paper.value, rows });
});

export function view() {
  if (paper.value) refresh();
  return [heading(t.title, t.lead), body()];
}
