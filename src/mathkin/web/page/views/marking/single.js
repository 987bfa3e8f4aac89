// Grade one answer.

import { call } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { language, phrases } from "../../core/language.js";
import { formOf, input, labelled, submit } from "../../parts/controls.js";
import { Job } from "../../parts/job.js";
import { verdictBadge } from "./verdicts.js";

const t = phrases({
  title: ["Or try one answer", "也可以先试一道"],
  key: ["Key", "标准答案"],
  keyExample: ["1.5 km", "1.5千米"],
  response: ["Student's answer", "学生的作答"],
  responseExample: ["1500 m", "答：1500米。"],
  grade: ["Mark it", "批改"],
});

const state = { key: "", response: "" };
const grading = new Job(({ verdict, reason }) =>
  h("p", { role: "status" }, verdictBadge(verdict), " ", reason),
);

export function singleAnswer() {
  const field = (name) =>
    labelled(t[name], input(state, name, { required: true, placeholder: t[`${name}Example`] }));
  return formOf(
    "card.stack",
    () => grading.run((options) => call("grade", { ...state, language }, options)),
    h("h2", t.title),
    h("div.fields", field("key"), field("response"), h("div", submit(t.grade))),
    grading.show(),
  );
}
