// One sheet of practice for each student who made a mistake.

import { call } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { counted, language, phrases } from "../../core/language.js";
import { badge, empty, labelled, notes, notice, select } from "../../parts/controls.js";
import { Job } from "../../parts/job.js";
import { printing } from "../../parts/printing.js";
import { question, typeset } from "../../parts/typeset.js";
import { classForm } from "./work.js";

const t = phrases({
  sheet: ["Follow-up practice", "巩固练习"],
  each: ["Exercises for each mistake", "每道错题配几道练习"],
  nobody: ["No answer is marked wrong.", "没有被判错的作答。"],
  nothing: [
    "No practice was found. The file must give each question's text, or its id in the bank.",
    "没有找到可用的练习。文件中需要有每道题的题干，或它在题库中的编号。",
  ],
  everyone: ["The class", "全班"],
  size: [(count) => counted(count, "exercise"), (count) => `${count} 道题`],
  gaps: ["Not covered", "未能覆盖"],
  because: [(mistake) => `For ${mistake}`, (mistake) => `对应错题：${mistake}`],
});

const state = { each: "2" };
const print = printing();

function student({ student: name, items, notes: gaps }) {
  const list = h("ol.suggestions");
  const item = ({ exercise, mistake }) => h("li", question(exercise), h("p.quiet", t.because(mistake)));
  const ontoggle = async () => {
    await typeset(items.map((each) => each.exercise));
    list.replaceChildren(...items.map(item));
  };
  const tags = [
    badge(t.size(items.length)),
    " ",
    gaps.length > 0 && badge(`${t.gaps} ${gaps.length}`, "warn"),
  ];
  return h(
    "details.card",
    { ontoggle },
    h("summary", name || t.everyone, " ", tags),
    list,
    notes(t.gaps, gaps),
  );
}

const choosing = new Job((all) => {
  if (!all.length) return empty(t.nobody);
  // By id, since a class's sheets repeat the same pictures many times.
  const sheets = all
    .filter(({ items }) => items.length)
    .map(({ student, items }) => ({
      student,
      exercises: items.map(({ exercise }) => ({ id: exercise.id })),
    }));
  return [
    sheets.length ? print(t.sheet, sheets) : notice("warn", t.nothing),
    h("div.stack.tight", all.map(student)),
  ];
});

export function practiceSection() {
  const choose = () =>
    choosing.run((options) => call("mark/practice", classForm({ ...state, language }), options));
  // The last sheets may be those of another class, or from before a ruling.
  choosing.result = undefined;
  choose();
  const counts = ["1", "2", "3", "4"].map((count) => [count, count]);
  return [h("div.fields", labelled(t.each, select(state, "each", counts, choose))), choosing.show()];
}
