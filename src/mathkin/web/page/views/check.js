// Faults in the bank: keys that look wrong, and duplicates side by side.

import { call, follow } from "../core/api.js";
import { bank } from "../core/bank.js";
import { h, region } from "../core/dom.js";
import { counted, language, number, phrases } from "../core/language.js";
import { facts, keyLine, solution, working } from "../parts/card.js";
import { badge, button, checkbox, empty, heading, segments } from "../parts/controls.js";
import { correctButton, removeButton } from "../parts/editing.js";
import { Job } from "../parts/job.js";
import { question, typeset } from "../parts/typeset.js";

const t = phrases({
  title: ["Check the bank", "题库查错"],
  lead: ["Nothing is changed until you choose to change it.", "只做检查，是否修改由您决定。"],
  audit: ["Wrong keys", "可疑答案"],
  duplicates: ["Duplicates", "重复题"],
  start: ["Check every key", "检查全部答案"],
  how: [
    "Each key is compared with the solver's answer, with its copies' keys and with its options.",
    "把每道题的答案与解题结果、重复题的答案以及选项逐一比对。",
  ],
  noFindings: [
    "No key looks wrong. Problems that the solver is not sure of could not be checked.",
    "没有发现可疑的答案。没有把握解出的题目无法检查。",
  ],
  findings: [
    (count) => `${counted(count, "key")} to look at, most suspect first. The solver can be wrong too.`,
    (count) => `有 ${number(count)} 个答案需要核对，最可疑的在前。解题结果也可能有误。`,
  ],
  solver: ["The solver disagrees", "与解题结果不符"],
  duplicate: ["A copy has another key", "与重复题的答案不同"],
  options: ["Not among the options", "不在选项之中"],
  corrected: ["Corrected", "已修改"],
  proposed: ["Suggested", "建议答案"],
  withVariants: ["Include those that differ only in numbers or names", "包括只有数字或人名不同的题"],
  noGroups: ["No exercise is in the bank twice.", "没有发现重复的题目。"],
  groups: [(count) => counted(count, "group"), (count) => `共 ${number(count)} 组`],
  copies: [(count) => `${count} copies, fullest first`, (count) => `${count} 道重复，信息最全的在前`],
  variants: [(count) => `${count} variants`, (count) => `${count} 道变式`],
  keysDiffer: ["Their keys differ", "答案不一致"],
  copyKey: ["A copy's key", "重复题的答案"],
  more: ["Show more", "显示更多"],
});

const PAGE = 20;
const state = { tab: "audit", variants: false, areGroupsStale: true };
const corrected = new WeakSet();

/** A long list, of which only the part on show is typeset. */
async function paged(items, exercisesOf, shown = PAGE) {
  await typeset(items.slice(0, shown).flatMap(exercisesOf));
  return { all: items, shown: items.slice(0, shown), more: () => paged(items, exercisesOf, shown + PAGE) };
}

const moreButton = (job, list) =>
  list.shown.length < list.all.length && button(t.more, () => job.run(list.more));

function finding(found) {
  const { exercise, proposed } = found;
  const onChange = (isDone) => {
    corrected[isDone ? "add" : "delete"](found);
    auditing.show();
  };
  if (corrected.has(found))
    return h("article.card.exercise", h("p", badge(t.corrected, "good")), question(exercise));
  return h(
    "article.card.exercise",
    h("p.reasons", badge(t[found.kind], "bad"), " ", found.reason),
    question(exercise),
    facts(exercise),
    h(
      "div.sides",
      h("div.side", solution(exercise)),
      proposed &&
        h(
          "div.side.good",
          h("div.key", h("span.quiet", t.proposed), h("strong", proposed)),
          working(found.working),
        ),
      found.duplicates.map((copy) => h("div.side", keyLine(copy, t.copyKey), facts(copy))),
    ),
    h("div.row.actions", correctButton(exercise, { proposed, look: "", onChange })),
  );
}

const auditing = new Job((list) =>
  list.all.length
    ? [
        h("p.quiet", { role: "status" }, t.findings(list.all.length)),
        list.shown.map(finding),
        moreButton(auditing, list),
      ]
    : empty(t.noFindings),
);

function audit() {
  const exercisesOf = (found) => [found.exercise, ...found.duplicates];
  auditing.run(async (options) =>
    paged(await follow(`audit?language=${language}`, null, options), exercisesOf),
  );
}

function group({ exercises, relation, keys_differ }) {
  const areCopies = relation === "duplicate";
  const side = (exercise) =>
    h(
      "div.side",
      question(exercise),
      solution(exercise),
      facts(exercise),
      h("div.row", correctButton(exercise), removeButton(exercise)),
    );
  return h(
    "article.card.exercise",
    h(
      "div.row",
      h("strong", (areCopies ? t.copies : t.variants)(exercises.length)),
      keys_differ && badge(t.keysDiffer, "bad"),
    ),
    h("div.sides", exercises.map(side)),
  );
}

const grouping = new Job((list) =>
  list.all.length
    ? [
        h("p.quiet", { role: "status" }, t.groups(list.all.length)),
        list.shown.map(group),
        moreButton(grouping, list),
      ]
    : empty(t.noGroups),
);

function findGroups() {
  const shown = Math.max(PAGE, grouping.result?.shown.length ?? 0);
  state.areGroupsStale = false;
  grouping.run(async (options) => {
    const groups = await call(`duplicates?variants=${state.variants}`, null, options);
    groups.sort((one, other) => other.keys_differ - one.keys_differ);
    return paged(groups, (each) => each.exercises, shown);
  });
}

const body = region("div.stack", () => {
  if (state.tab === "audit") {
    return [h("div.row", button(t.start, audit, { look: "primary" }), h("p.quiet", t.how)), auditing.show()];
  }
  if (state.areGroupsStale) findGroups();
  return [checkbox(t.withVariants, state, "variants", findGroups), grouping.show()];
});

bank.watch(() => {
  state.areGroupsStale = true;
  if (grouping.show().isConnected) findGroups();
});

export function view() {
  const tabs = ["audit", "duplicates"].map((tab) => [tab, t[tab]]);
  return [heading(t.title, t.lead), segments(t.title, state, "tab", tabs, body), body()];
}
