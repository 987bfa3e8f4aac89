// Verdicts in words, and the buttons that change them.

import { h } from "../../core/dom.js";
import { phrases } from "../../core/language.js";
import { badge, button } from "../../parts/controls.js";

const t = phrases({
  correct: ["Right", "正确"],
  wrong: ["Wrong", "错误"],
  blank: ["Blank", "空白"],
  unreadable: ["Unreadable", "无法识别"],
  review: ["To review", "待复核"],
  markcorrect: ["Mark right", "判对"],
  markwrong: ["Mark wrong", "判错"],
});

export const TONES = { correct: "good", wrong: "bad", unreadable: "bad", blank: "", review: "warn" };

export const verdictName = (verdict) => t[verdict];

export const verdictBadge = (verdict) => badge(t[verdict], TONES[verdict]);

/** A button for each verdict that an answer does not have. */
export function rulingButtons(verdict, onRule) {
  const others = { correct: ["wrong"], review: ["correct", "wrong"], blank: [] }[verdict] ?? ["correct"];
  return h(
    "div.row.nowrap",
    others.map((other) => button(t[`mark${other}`], () => onRule(other))),
  );
}
