// The form that turns exercises into a file to print.

import { download } from "../core/api.js";
import { bank } from "../core/bank.js";
import { h } from "../core/dom.js";
import { language, phrases } from "../core/language.js";
import { checkbox, formOf, input, labelled, notes, notice, select, submit } from "./controls.js";
import { Job } from "./job.js";

const t = phrases({
  title: ["Title", "标题"],
  format: ["File", "文件格式"],
  html: ["Web page", "网页"],
  noDocuments: [
    "Open the web page to print it. PDF and Word need mathkin's “documents” extra.",
    "打开下载的网页即可打印。如需 PDF 或 Word，请安装 mathkin 的 documents 扩展。",
  ],
  part: ["Key", "答案"],
  both: ["At the end", "另起一页附后"],
  questions: ["Left out", "不附答案"],
  key: ["Only the key", "只要答案"],
  keyName: ["key", "答案"],
  paper: ["Paper", "纸张"],
  room: ["Leave room to work", "留出答题空白"],
  download: ["Download", "下载"],
  saved: [(name) => `Downloaded ${name}.`, (name) => `已下载 ${name}。`],
  check: ["Check these before you print", "打印前请检查"],
});

const settings = { format: "pdf", part: "both", paper: "a4", working_room: true };

function formatChoice() {
  const installed = bank.status.sheet_formats;
  if (!installed.includes(settings.format)) settings.format = "html";
  const formats = [
    ["pdf", "PDF"],
    ["docx", "Word"],
    ["html", t.html],
  ];
  return select(
    settings,
    "format",
    formats.filter(([format]) => installed.includes(format)),
  );
}

/** Returns the function that draws the form, given a usual title and the sheets: [{ exercises, student }]. */
export function printing() {
  const own = { title: "" };
  const job = new Job(({ name, count, first }) => [
    notice("good", t.saved(name)),
    notes(t.check, first, count),
  ]);

  async function save(title, sheets) {
    const name = `${title}${settings.part === "key" ? ` ${t.keyName}` : ""}.${settings.format}`;
    const titled = sheets.map((sheet) => ({ ...sheet, title, language }));
    const body = { ...settings, sheets: titled, check_keys: settings.part !== "questions" };
    return { name, ...(await download("sheets", body, name)) };
  }

  return (title, sheets) =>
    formOf(
      "card.stack.printing",
      () => job.run(() => save(own.title.trim() || title, sheets)),
      h(
        "div.fields",
        labelled(t.title, input(own, "title", { placeholder: title, maxlength: 100 })),
        labelled(t.format, formatChoice()),
        labelled(
          t.part,
          select(
            settings,
            "part",
            ["both", "questions", "key"].map((part) => [part, t[part]]),
          ),
        ),
        labelled(
          t.paper,
          select(settings, "paper", [
            ["a4", "A4"],
            ["letter", "Letter"],
          ]),
        ),
      ),
      h("div.row.apart", checkbox(t.room, settings, "working_room"), submit(t.download, "download")),
      !bank.status.sheet_formats.includes("pdf") && h("p.quiet", t.noDocuments),
      job.show(),
    );
}
