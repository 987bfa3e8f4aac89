// Each student's total, and their answers one by one.

import { h } from "../../core/dom.js";
import { number, phrases } from "../../core/language.js";
import { badge, button, panel, table } from "../../parts/controls.js";
import { rulingButtons, verdictBadge, verdictName } from "./verdicts.js";
import { decide } from "./work.js";

const t = phrases({
  student: ["Student", "学生"],
  score: ["Score", "得分"],
  onlyOne: ["A ruling here is for this student alone.", "此处的改判只对这名学生生效。"],
});

function showAnswers(sheet, student) {
  const item = ({ question, row, response, verdict, reason }) => {
    const rule = (ruled) => {
      close();
      decide({ sheet: sheet.name, question, row, response, verdict: ruled });
    };
    const line = h("div.row", h("span", question), h("strong.response", response), verdictBadge(verdict));
    return h("li", h("div", line, h("p.quiet", reason)), rulingButtons(verdict, rule));
  };
  const answers = sheet.answers.filter((answer) => answer.student === student);
  const close = panel(student, h("p.quiet", t.onlyOne), h("ul.answers", answers.map(item)));
}

export function studentTable(sheet) {
  const rows = sheet.students.map(({ label, score, out_of, tally }) => [
    button(label, () => showAnswers(sheet, label), { look: "plain", key: label }),
    h("strong", `${number(score)} / ${number(out_of)}`),
    tally.wrong + tally.unreadable,
    tally.blank,
    tally.review ? badge(tally.review, "warn") : 0,
  ]);
  return h("div.card", table([t.student, t.score, ...["wrong", "blank", "review"].map(verdictName)], rows));
}
