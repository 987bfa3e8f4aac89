// The frame round every view: navigation, language, the token, and the warning on the sample bank.

import { TokenError, useToken } from "./core/api.js";
import { bank } from "./core/bank.js";
import { basket } from "./core/basket.js";
import { fill, h } from "./core/dom.js";
import { language, phrases, switchLanguage } from "./core/language.js";
import { closeToast, toast } from "./core/toast.js";
import { button, formOf, heading, input, labelled, notice, submit } from "./parts/controls.js";
import { icon } from "./parts/icons.js";
import { view as bankView } from "./views/bank.js";
import { view as basketView } from "./views/basket.js";
import { view as check } from "./views/check.js";
import { view as mark } from "./views/marking/index.js";
import { view as parallel } from "./views/parallel.js";
import { view as solve } from "./views/solve.js";

const t = phrases({
  solve: ["Solve", "解题"],
  bank: ["Bank", "题库"],
  check: ["Check", "查错"],
  mark: ["Mark", "批改"],
  parallel: ["Parallel", "平行卷"],
  basket: ["Basket", "试题篮"],
  otherLanguage: ["中文", "English"],
  sample: ["This is the sample bank.", "当前是示例题库。"],
  lost: [
    " Whatever you add or change is lost when mathkin stops. To keep your work, start it with ",
    "您导入或修改的内容会在 mathkin 关闭后丢失。如需长期保存，请这样启动：",
  ],
  locked: ["This server needs its token", "需要访问口令"],
  whereToken: [
    "It is in the link that mathkin printed when it started.",
    "口令在 mathkin 启动时显示的链接中。",
  ],
  token: ["Token", "口令"],
  wrongToken: ["That is not the token.", "口令不正确。"],
  enter: ["Continue", "进入"],
  retry: ["Try again", "重试"],
  api: ["HTTP API", "HTTP 接口"],
});

const VIEWS = { solve, bank: bankView, check, mark, parallel, basket: basketView };
const [header, main, footer] = ["header", "main", "footer"].map((tag) => document.querySelector(tag));
let failure = null;

const current = () => (Object.hasOwn(VIEWS, location.hash.slice(1)) ? location.hash.slice(1) : "solve");

function drawHeader() {
  const link = (name) =>
    h(
      "a",
      { href: `#${name}`, "aria-current": name === current() ? "page" : null },
      icon(name),
      t[name],
      name === "basket" && basket.value.length > 0 && h("span.count", basket.value.length),
    );
  const onclick = () => {
    switchLanguage();
    closeToast();
    draw();
  };
  fill(
    header,
    h("span.brand", h("img", { src: "page/icon.svg", alt: "" }), "mathkin"),
    h("nav", Object.keys(VIEWS).map(link)),
    button(t.otherLanguage, onclick, { look: "plain", lang: language === "zh" ? "en" : "zh-Hans" }),
  );
}

function tokenForm() {
  const state = { token: "" };
  const enter = async () => {
    useToken(state.token);
    await connect();
    if (failure instanceof TokenError) toast(t.wrongToken);
  };
  const field = input(state, "token", {
    type: "password",
    required: true,
    autocomplete: "off",
  });
  return [
    heading(t.locked, t.whereToken),
    formOf("card.stack", enter, labelled(t.token, field), h("div", submit(t.enter))),
  ];
}

function content() {
  if (failure instanceof TokenError) return tokenForm();
  if (failure) {
    const trouble = [notice("bad", failure.message), h("div", button(t.retry, connect))];
    return [trouble, current() === "solve" && solve()]; // Solving needs no bank.
  }
  const changesBank = ["bank", "check"].includes(current());
  const warning = notice("warn", h("strong", t.sample), t.lost, h("code", "mathkin serve my-bank.db"));
  return [bank.status.bank === null && changesBank && warning, VIEWS[current()]()];
}

function draw() {
  document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
  document.title = `${t[current()]} · mathkin`;
  drawHeader();
  fill(main, content());
  fill(footer, `mathkin ${bank.status?.version ?? ""} · `, h("a", { href: "docs" }, t.api));
}

async function connect() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    useToken(token);
    history.replaceState(null, "", location.pathname);
  }
  failure = await bank.refresh().catch((error) => error);
  draw();
}

addEventListener("hashchange", () => {
  if (location.hash.startsWith("#token=") || !bank.status) return connect();
  document.querySelector("dialog")?.close();
  closeToast(); // Or Ctrl+Z would undo what is out of sight.
  draw();
  scrollTo(0, 0);
  return main.focus({ preventScroll: true });
});
basket.watch(drawHeader);
await connect();
