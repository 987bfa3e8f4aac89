// Files into the bank, with progress and a report, and the bank out to a file.

import { download, follow, form } from "../core/api.js";
import { bank } from "../core/bank.js";
import { h } from "../core/dom.js";
import { number, phrases } from "../core/language.js";
import { worded } from "../core/messages.js";
import { attempt, toast } from "../core/toast.js";
import {
  badge,
  button,
  formOf,
  labelled,
  notes,
  notice,
  panel,
  select,
  submit,
  table,
} from "../parts/controls.js";
import { dropZone } from "../parts/drop.js";
import { Job } from "../parts/job.js";

const t = phrases({
  drop: ["Drop files of questions here, or choose them", "把题目文件拖到这里，或点击选择"],
  formats: [
    "Excel, CSV, Word, LaTeX, JSON, Moodle, GIFT or QTI.",
    "支持 Excel、CSV、Word、LaTeX、JSON、Moodle、GIFT、QTI。",
  ],
  options: ["Options", "选项"],
  clash: ["When a different exercise has the same id", "编号与已有的题目相同时"],
  skip: ["Skip the new one", "跳过新题"],
  both: ["Keep both: ignore the file's ids", "都保留（忽略文件中的编号）"],
  replace: ["Replace the old one", "替换旧题"],
  encoding: ["Encoding, if text looks garbled", "文字编码（出现乱码时）"],
  detect: ["Detect it", "自动识别"],
  added: [(count) => `${count} added`, (count) => `新增 ${count}`],
  updated: [(count) => `${count} replaced`, (count) => `替换 ${count}`],
  unchanged: [(count) => `${count} already there`, (count) => `已存在 ${count}`],
  skipped: [(count) => `${count} skipped`, (count) => `跳过 ${count}`],
  columns: [
    ["Skipped", "Why"],
    ["跳过的位置", "原因"],
  ],
  showAll: ["Show all", "显示全部"],
  notes: ["Check these", "请留意"],
  notAdded: [(name) => `Nothing was added from ${name}.`, (name) => `${name} 未导入。`],
  cancelled: ["The import was cancelled.", "导入已取消。"],
  busy: ["Wait for this import to finish, or cancel it.", "请等待当前导入完成，或先取消。"],
  notKept: [
    "These went into the sample bank, and will be lost when mathkin stops. Export the bank to keep them.",
    "这些题目加入的是示例题库，mathkin 关闭后就会丢失。如需保留，请导出题库。",
  ],
  export: ["Export", "导出题库"],
  format: ["File", "文件格式"],
  download: ["Download", "下载"],
  saved: [
    (name) => `Downloaded ${name}. It can be imported again.`,
    (name) => `已下载 ${name}，以后可以再次导入。`,
  ],
});

const ENCODINGS = [
  ["utf-8", "UTF-8"],
  ["gb18030", "GBK"],
  ["big5", "Big5"],
  ["cp1252", "Windows-1252"],
];
const EXPORTS = [
  ["xlsx", "Excel"],
  ["csv", "CSV"],
  ["jsonl", "JSON Lines"],
  ["xml", "Moodle XML"],
  ["gift", "GIFT"],
];
const FIRST_ROWS = 20;

const state = { clash: "skip", encoding: "", format: "xlsx" };

function skippedRows(file, skipped, count = FIRST_ROWS) {
  const within = (place) => worded(place.replace(file, "")).replace(/^[,，] ?/, "");
  const rows = skipped.slice(0, count).map(({ place, cause }) => [within(place), worded(cause)]);
  const showAll = () => element.replaceWith(skippedRows(file, skipped, Infinity));
  const element = h(
    "div",
    table(t.columns, rows),
    skipped.length > count && button(t.showAll, showAll, { look: "plain" }),
  );
  return element;
}

function report({ file, error, skipped, notes: remarks, ...counts }) {
  if (error) {
    const cause = error.name === "AbortError" ? t.cancelled : worded(error.message);
    return h("div.notice.bad", { role: "alert" }, h("strong", t.notAdded(file)), h("p.lines", cause));
  }
  const count = (name, value, tone) => (value > 0 || name === "added") && badge(t[name](number(value)), tone);
  return h(
    "section.card.stack.report",
    { role: "status" },
    h(
      "div.row",
      h("strong", file),
      count("added", counts.added, "good"),
      count("updated", counts.updated, "good"),
      count("unchanged", counts.unchanged),
      count("skipped", skipped.length, "warn"),
    ),
    skipped.length > 0 && skippedRows(file, skipped),
    notes(
      t.notes,
      remarks.slice(0, FIRST_ROWS).map(({ place, cause }) => `${place}: ${cause}`),
      remarks.length,
    ),
    bank.status.bank === null && counts.added + counts.updated > 0 && notice("warn", t.notKept),
  );
}

const importing = new Job((reports) => reports.map(report));

function importFiles(...files) {
  if (importing.isRunning) return toast(t.busy);
  const fields = {
    encoding: state.encoding,
    replace: state.clash === "replace",
    column: state.clash === "both" && "id=",
  };
  return importing.run(async (options) => {
    const reports = [];
    for (const file of files) {
      const failed = (error) => ({ file: file.name, error });
      reports.push(await follow("import", form({ file, ...fields }), options).catch(failed));
    }
    await attempt(bank.refresh);
    return reports;
  });
}

// Leaving the page cancels an import.
addEventListener("beforeunload", (event) => importing.isRunning && event.preventDefault());

export function importer() {
  const options = h(
    "div.fields",
    labelled(
      t.clash,
      select(
        state,
        "clash",
        ["skip", "both", "replace"].map((name) => [name, t[name]]),
      ),
    ),
    labelled(t.encoding, select(state, "encoding", [["", t.detect], ...ENCODINGS])),
  );
  return h(
    "section.stack.tight",
    dropZone(t.drop, t.formats, importFiles, { multiple: true }),
    h("details", h("summary", t.options), options),
    importing.show(),
  );
}

export function exportButton() {
  const open = () => {
    const job = new Job(({ name, count, first }) => [
      notice("good", t.saved(name)),
      notes(t.notes, first, count),
    ]);
    const save = async () => {
      const name = `${bank.status.bank?.replace(/\.\w+$/, "") ?? "bank"}.${state.format}`;
      return { name, ...(await download(`export?format=${state.format}`, null, name)) };
    };
    const format = labelled(t.format, select(state, "format", EXPORTS));
    panel(
      t.export,
      formOf("stack", () => job.run(save), format, h("div", submit(t.download, "download"))),
      job.show(),
    );
  };
  return button(t.export, open, { image: "download" });
}
