// How the class did on each question, and rulings for everyone who gave an answer.

import { h } from "../../core/dom.js";
import { counted, percent, phrases } from "../../core/language.js";
import { keyLine, working } from "../../parts/card.js";
import { badge, button, formOf, input, labelled, notice, panel, submit } from "../../parts/controls.js";
import { question } from "../../parts/typeset.js";
import { rulingButtons, verdictBadge } from "./verdicts.js";
import { decide } from "./work.js";

const t = phrases({
  right: [(share) => `${share} right`, (share) => `正确率 ${share}`],
  students: [(count) => counted(count, "student"), (count) => `${count} 人`],
  review: ["For you to decide", "请您复核"],
  mistakes: ["Common mistakes", "常见错误"],
  all: ["Every answer", "全部作答"],
  changeKey: ["Change the key", "修改答案"],
  key: ["Key", "标准答案"],
  remark: ["Mark again", "重新批改"],
  proposal: [
    (key) => `This question has no key. The solver suggests ${key}.`,
    (key) => `本题没有标准答案，解题结果为 ${key}。`,
  ],
  accept: ["Use it as the key", "采用这个答案"],
  yours: ["Your ruling", "人工判定"],
});

const opened = new Set();

/** Each distinct typing with its verdict, commonest first. */
function typings(answers) {
  const groups = Map.groupBy(answers, ({ verdict, response }) => `${verdict} ${response}`);
  return [...groups.values()]
    .map((same) => ({ ...same[0], count: same.length, typings: [same[0].response] }))
    .filter((group) => group.verdict !== "blank")
    .sort((one, other) => other.count - one.count);
}

function answerList(groups, place, usualVerdict) {
  const item = ({ response, count, reason, typings, overruled, verdict }) => {
    const rule = (ruled) =>
      decide(...typings.map((typed) => ({ ...place, response: typed, verdict: ruled })));
    const tags = [
      verdict && verdictBadge(verdict),
      overruled && badge(t.yours),
      h("span.quiet", t.students(count)),
    ];
    return h(
      "li",
      h("div", h("div.row", h("strong.response", response), tags), h("p.quiet", reason)),
      rulingButtons(verdict ?? usualVerdict, rule),
    );
  };
  return h("ul.answers", groups.map(item));
}

function changeKey({ exercise, label }, place) {
  const draft = { key: exercise.answer };
  const save = () => {
    close();
    decide({ ...place, key: draft.key });
  };
  const field = labelled(t.key, input(draft, "key", { autofocus: true, required: true }));
  const close = panel(label, formOf("stack", save, field, h("div", submit(t.remark))));
}

/** Listed only when opened, since a large class has thousands. */
function everyAnswer(sheet, place) {
  const name = JSON.stringify(place);
  const list = () =>
    answerList(typings(sheet.answers.filter((answer) => answer.question === place.question)), place);
  const ontoggle = ({ target }) => {
    opened[target.open ? "add" : "delete"](name);
    if (target.open && target.children.length === 1) target.append(list());
  };
  return h("details", { open: opened.has(name), ontoggle }, h("summary", t.all), opened.has(name) && list());
}

export function questionCard(sheet, summary) {
  const { label, exercise, share_right, to_review, common_wrong, proposal } = summary;
  const place = { sheet: sheet.name, question: label };
  const share = share_right !== null && [
    h("meter", { value: share_right, low: 0.5, high: 0.8, optimum: 1, "aria-hidden": "true" }),
    h("span", t.right(percent(share_right))),
  ];
  const accept = () => decide({ ...place, key: proposal.key });
  return h(
    "article.card.exercise.question",
    h("div.row.apart", h("h3", label), h("div.row", share)),
    exercise.stem && exercise.stem !== label && question(exercise),
    h(
      "div.row",
      keyLine(exercise),
      button(t.changeKey, () => changeKey(summary, place), { look: "plain" }),
    ),
    proposal &&
      notice("warn", h("p", t.proposal(proposal.key)), working(proposal.working), button(t.accept, accept)),
    to_review.length > 0 && h("div.side.warn", h("h4", t.review), answerList(to_review, place, "review")),
    common_wrong.length > 0 && h("div.side", h("h4", t.mistakes), answerList(common_wrong, place, "wrong")),
    everyAnswer(sheet, place),
  );
}
