// Mark a class: drop in its answers, settle what is unclear, and take away the marks and the practice.

import { call, download } from "../../core/api.js";
import { bank } from "../../core/bank.js";
import { h, region } from "../../core/dom.js";
import { number, phrases } from "../../core/language.js";
import { attempt, toast } from "../../core/toast.js";
import { button, checkbox, heading, notes, segments, select, table } from "../../parts/controls.js";
import { dropZone } from "../../parts/drop.js";
import { Job } from "../../parts/job.js";
import { typeset } from "../../parts/typeset.js";
import { practiceSection } from "./practice.js";
import { questionCard } from "./questions.js";
import { singleAnswer } from "./single.js";
import { studentTable } from "./students.js";
import { TONES, verdictName } from "./verdicts.js";
import { classForm, describe, undo, work } from "./work.js";

const t = phrases({
  title: ["Mark a class", "批改全班作业"],
  lead: [
    "What mathkin cannot decide is left for you, and you have the last word.",
    "拿不准的答案留给您复核，任何判定都可以改。",
  ],
  drop: ["Drop the class's answers here, or choose the file", "把全班的作答表拖到这里，或点击选择"],
  formats: [
    "Excel or CSV, with a row for each student or each answer.",
    "Excel 或 CSV，每名学生一行，或每个作答一行。",
  ],
  useBank: ["The file names its questions by their ids in the bank", "表中的题号就是题库中的编号"],
  layout: ["A file can look like this", "表格可以这样填"],
  example: [
    [
      ["Name", "Q1 (2 marks)", "Q2"],
      ["Question", "A coat costs $80 and is 15% off. What is the sale price?", "Work out 1/2 + 1/4."],
      ["Key", "$68", "3/4"],
      ["Ann", "68 dollars", "0.75"],
      ["Ben", "$12", "2/6"],
    ],
    [
      ["姓名", "第1题（2分）", "第2题"],
      ["题目", "一件上衣原价240元，打八折出售，现价是多少元？", "计算：1/2+1/4"],
      ["标准答案", "192元", "3/4"],
      ["王芳", "答：192元。", "0.75"],
      ["李明", "48元", "2/6"],
    ],
  ],
  exampleName: ["example class.csv", "示例班级.csv"],
  tryExample: ["Mark this example", "批改这个示例"],
  copy: ["Marked copy", "下载批改结果"],
  copyName: [(name) => `${name} marked.xlsx`, (name) => `${name} 已批改.xlsx`],
  close: ["Close", "关闭"],
  closed: ["The class is closed, and removed from this browser.", "已关闭，并已从此浏览器中清除。"],
  sheet: ["Sheet", "工作表"],
  notes: ["Check these", "请留意"],
  show: ["Show", "查看"],
  questions: ["Questions", "按题目"],
  students: ["Students", "按学生"],
  practice: ["Practice", "巩固练习"],
  rulings: [(count) => `Your rulings (${count})`, (count) => `您的改判（${count}）`],
  undo: ["Undo", "撤销"],
});

const state = { use_bank: false, tab: "questions", sheet: "0" };

async function open(file) {
  // A copy, because a browser refuses to read a file again once it has changed on disk.
  const copy = new File([await file.arrayBuffer()], file.name);
  Object.assign(state, { tab: "questions", sheet: "0" });
  work.set({ file: copy, use_bank: state.use_bank, rulings: [] });
}

function close() {
  const before = work.value;
  work.set(null);
  toast(t.closed, () => work.set(before));
}

function start() {
  const [header, ...rows] = t.example;
  const tryExample = () => open(new File([t.example.map((row) => row.join(",")).join("\n")], t.exampleName));
  return [
    dropZone(t.drop, t.formats, (file) => attempt(() => open(file))),
    checkbox(t.useBank, state, "use_bank"),
    h(
      "section.card.stack",
      h("h2", t.layout),
      table(header, rows),
      h("div", button(t.tryExample, tryExample)),
    ),
    singleAnswer(),
  ];
}

function tallies({ tally }) {
  const tile = ([verdict, tone]) =>
    (tally[verdict] > 0 || verdict !== "unreadable") &&
    h(
      "div",
      { class: `tile ${tally[verdict] ? tone : ""}` },
      h("strong", number(tally[verdict])),
      verdictName(verdict),
    );
  return h("div.tiles", { role: "status" }, Object.entries(TONES).map(tile));
}

const marking = new Job(({ sheets, notes: remarks }) => {
  const sheet = sheets[state.sheet] ?? sheets[0];
  const redraw = () => marking.show();
  const tabs = ["questions", sheet.students.length > 0 && "students", "practice"].filter(Boolean);
  const sections = {
    questions: () => sheet.questions.map((summary) => questionCard(sheet, summary)),
    students: () => studentTable(sheet),
    practice: practiceSection,
  };
  const names = sheets.map((each, index) => [String(index), each.name]);
  return [
    sheets.length > 1 && h("label.row", t.sheet, select(state, "sheet", names, redraw)),
    tallies(sheet),
    notes(t.notes, remarks),
    segments(
      t.show,
      state,
      "tab",
      tabs.map((tab) => [tab, t[tab]]),
      redraw,
    ),
    sections[state.tab](),
  ];
});

function rulingList() {
  const item = (decision) =>
    h(
      "li",
      h("span", describe(decision)),
      button(t.undo, () => undo(decision), { look: "plain" }),
    );
  const { rulings } = work.value;
  const ontoggle = ({ target }) => (state.showsRulings = target.open);
  const list = h("ul.answers", rulings.map(item));
  return (
    rulings.length > 0 &&
    h("details", { open: state.showsRulings, ontoggle }, h("summary", t.rulings(rulings.length)), list)
  );
}

const toolbar = region("div.stack.tight", () => {
  const { file } = work.value;
  const save = () => download("mark/copy", classForm(), t.copyName(file.name.replace(/\.\w+$/, "")));
  const setBank = () => work.set({ ...work.value, use_bank: state.use_bank });
  state.use_bank = work.value.use_bank;
  const actions = [button(t.copy, () => attempt(save), { image: "download" }), button(t.close, close)];
  return [
    h("div.row.apart", h("h2", file.name), h("div.row", actions)),
    checkbox(t.useBank, state, "use_bank", setBank),
    rulingList(),
  ];
});

const body = region("div.stack", () => (work.value ? [toolbar(), marking.show()] : start()));

function mark() {
  marking.run(async (options) => {
    const marks = await call("mark", classForm(), options);
    await typeset(marks.sheets.flatMap((sheet) => sheet.questions.map((summary) => summary.exercise)));
    return marks;
  });
}

let openFile = work.value?.file;

work.watch(() => {
  if (work.value?.file === openFile) {
    toolbar();
  } else {
    openFile = work.value?.file;
    marking.result = undefined;
    body();
  }
  if (work.value) mark();
  else marking.clear();
});

bank.watch(() => work.value?.use_bank && marking.result && mark());

export function view() {
  if (work.value && !marking.result) mark();
  return [heading(t.title, t.lead), body()];
}
