// A short message about what just happened, with a way to undo it.

import { fill, h } from "./dom.js";
import { phrases } from "./language.js";
import { worded } from "./messages.js";

const t = phrases({ undo: ["Undo", "撤销"], close: ["Close", "关闭"] });

const SHOWN_MS = 5000;
const element = document.body.appendChild(h("div.toast", { role: "status" }));
let timer;

export const closeToast = () => fill(element);

/** Show a message. One with `undo` stays until it is closed or replaced, and Ctrl+Z undoes too. */
export function toast(message, undo) {
  const onclick = () => {
    closeToast();
    attempt(undo);
  };
  // Everything outside an open panel is inert.
  const home = document.querySelector("dialog[open]") ?? document.body;
  if (element.parentNode !== home) home.append(element);
  fill(
    element,
    h("span", message),
    undo && h("button.undo", { onclick, "aria-keyshortcuts": "Control+Z" }, t.undo),
    h("button", { onclick: closeToast, "aria-label": t.close }, "×"),
  );
  clearTimeout(timer);
  if (!undo) timer = setTimeout(closeToast, SHOWN_MS + 50 * message.length);
}

/** Do something that has no place of its own on the page for an error. */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(worded(error.message));
  }
}

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea");
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !isTyping)
    element.querySelector(".undo")?.click();
});
