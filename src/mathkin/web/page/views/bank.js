// Browse, search and filter the bank.

import { call } from "../core/api.js";
import { bank } from "../core/bank.js";
import { h, region } from "../core/dom.js";
import { counted, number, phrases } from "../core/language.js";
import { basketButton, card, columnName } from "../parts/card.js";
import { button, empty, formOf, heading, input, segments, select, submit } from "../parts/controls.js";
import { correctButton, removeButton } from "../parts/editing.js";
import { Job } from "../parts/job.js";
import { findSimilar, matchList, relatedButtons } from "../parts/related.js";
import { typeset } from "../parts/typeset.js";
import { exportButton, importer } from "./transfer.js";

const t = phrases({
  title: ["Bank", "题库"],
  size: [
    (count, name) => `${counted(count, "exercise")} in ${name ?? "the sample bank"}`,
    (count, name) => `${name ?? "示例题库"}，共 ${number(count)} 道题`,
  ],
  mode: ["Search by", "搜索方式"],
  keywords: ["Keywords", "关键词"],
  similar: ["Like a question", "以题搜题"],
  keywordsHint: ["Words to look for", "多个关键词用空格分开"],
  similarHint: ["Paste a whole question", "粘贴一道完整的题目"],
  search: ["Search", "搜索"],
  concept: ["Concept", "知识点"],
  language: ["Language", "语言"],
  any: [(name) => `${name}: any`, (name) => `${name}：不限`],
  emptyBank: ["The bank is empty. Drop in a file of questions to begin.", "题库还是空的，请先导入题目文件。"],
  none: [
    "No exercise has all of that. Try fewer words or filters, or search “Like a question”.",
    "没有符合条件的题目。请减少关键词或筛选条件，或改用“以题搜题”。",
  ],
  pages: ["Pages", "翻页"],
  previous: ["Previous", "上一页"],
  next: ["Next", "下一页"],
});

const PAGE = 20;
const LANGUAGES = [
  ["zh", "中文"],
  ["en", "English"],
];

const state = { mode: "keywords", query: "", concept: "", language: "" };
const where = Object.create(null);
let shown = { skip: 0, isStale: true };

function bankCard(exercise, above) {
  const tools = [correctButton(exercise), removeButton(exercise)];
  return card(exercise, { above, tools, actions: [basketButton(exercise), relatedButtons(exercise)] });
}

function pager({ skip, exercises, hasMore }) {
  const turn = (to) => async () => {
    await search(to);
    finder.scrollIntoView();
    finder.focus({ preventScroll: true });
  };
  return h(
    "nav.row.apart",
    { "aria-label": t.pages },
    button(t.previous, turn(skip - PAGE), { disabled: skip === 0 }),
    h("span.quiet", `${number(skip + 1)}–${number(skip + exercises.length)}`),
    button(t.next, turn(skip + PAGE), { disabled: !hasMore }),
  );
}

const results = new Job((found) => {
  if (!bank.status.exercises) return empty(t.emptyBank);
  if (found.matches) return matchList(found.matches, bankCard);
  if (!found.exercises.length) return empty(t.none);
  return [
    found.exercises.map((exercise) => bankCard(exercise)),
    (found.skip > 0 || found.hasMore) && pager(found),
  ];
});
const finder = h("section.results", { tabindex: -1 });

function search(skip = 0) {
  const query = state.query.trim();
  const filters = {
    concept: state.concept || null,
    language: state.language || null,
    where: Object.fromEntries(Object.entries(where).filter(([, value]) => value)),
  };
  shown = { skip, isStale: false };
  return results.run(async (options) => {
    if (!bank.status.exercises) return { exercises: [] };
    if (query && state.mode === "similar")
      return { matches: await findSimilar({ query, ...filters }, options) };
    const found = await call("search", { keywords: query, k: PAGE + 1, skip, ...filters }, options);
    if (skip > 0 && !found.length) return search(skip - PAGE);
    await typeset(found);
    return { exercises: found.slice(0, PAGE), skip, hasMore: found.length > PAGE };
  });
}

function filter(label, values, name, options) {
  const element = select(values, name, [["", t.any(label)], ...options], () => search());
  element.ariaLabel = label;
  return element;
}

const title = region("div.row.apart", () => [
  heading(t.title, t.size(bank.status.exercises, bank.status.bank)),
  bank.status.exercises > 0 && exportButton(),
]);

const controls = region("div.stack.tight", () => {
  const { concepts, columns } = bank.contents;
  const counts = Object.entries(concepts).map(([name, count]) => [name, `${name} (${number(count)})`]);
  const hint = t[`${state.mode}Hint`];
  const switchMode = () => {
    controls();
    search();
  };
  return [
    segments(
      t.mode,
      state,
      "mode",
      ["keywords", "similar"].map((mode) => [mode, t[mode]]),
      switchMode,
    ),
    formOf(
      "search",
      () => search(),
      input(state, "query", { type: "search", placeholder: hint, "aria-label": t.search }),
      submit(t.search, "search"),
    ),
    h(
      "div.filters",
      counts.length > 0 && filter(t.concept, state, "concept", counts),
      filter(t.language, state, "language", LANGUAGES),
      Object.entries(columns).map(([name, values]) =>
        filter(
          columnName(name),
          where,
          name,
          values.map((value) => [value, `${columnName(name)}: ${value}`]),
        ),
      ),
    ),
  ];
});

bank.watch(() => {
  // A filter that is no longer offered could not be switched off.
  if (!Object.hasOwn(bank.contents.concepts, state.concept)) state.concept = "";
  for (const name in where) if (!bank.contents.columns[name]?.includes(where[name])) delete where[name];
  shown.isStale = true;
  if (!finder.isConnected) return;
  title();
  controls();
  search(shown.skip);
});

bank.onLateContents = controls;

export function view() {
  if (shown.isStale) search(shown.skip);
  finder.replaceChildren(results.show());
  return [title(), importer(), controls(), finder];
}
