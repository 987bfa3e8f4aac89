// A place on the page for something that the server works out: its wait, its error or its result.

import { fill, h } from "../core/dom.js";
import { number, phrases } from "../core/language.js";
import { worded } from "../core/messages.js";
import { button } from "./controls.js";

const t = phrases({
  working: ["Working…", "正在处理……"],
  progress: [(done, total) => `${done} of ${total}`, (done, total) => `已完成 ${done} / ${total}`],
  cancel: ["Cancel", "取消"],
});

export class Job {
  #draw;
  #running = null;
  #error = null;
  #waiting = h("div.waiting");
  #shown = h("div.stack");
  #element = h("div.job", this.#waiting, this.#shown);

  /** The latest result, which stays on show until the next one is ready. */
  result = undefined;

  /** @param draw Turns a result into elements. */
  constructor(draw) {
    this.#draw = draw;
  }

  get isRunning() {
    return this.#running !== null;
  }

  /** Draw the job as it stands, and return its element. */
  show() {
    const error = this.#error && h("div.notice.bad.lines", { role: "alert" }, worded(this.#error.message));
    fill(this.#shown, error || (this.result !== undefined && this.#draw(this.result)));
    return this.#element;
  }

  /** Run `work({ signal, onProgress })` in place of any work before it. */
  async run(work) {
    this.#running?.abort();
    const running = (this.#running = new AbortController());
    const onProgress = this.#wait(running);
    let outcome;
    try {
      outcome = [await work({ signal: running.signal, onProgress }), null];
    } catch (error) {
      outcome = [undefined, running.signal.aborted ? null : error];
    }
    if (running !== this.#running) return;
    [this.result, this.#error] = outcome;
    this.#running = null;
    this.#element.ariaBusy = "false";
    fill(this.#waiting);
    this.show();
  }

  clear() {
    return this.run(() => undefined);
  }

  /** Show a thin bar, which gains a count and a Cancel button if progress is reported. */
  #wait(running) {
    const bar = h("progress", { "aria-label": t.working });
    const count = h("span");
    const cancel = button(t.cancel, () => running.abort());
    this.#element.ariaBusy = "true";
    fill(this.#waiting, bar);
    return ({ done, total }) => {
      if (!count.parentNode) this.#waiting.append(count, cancel);
      if (total) Object.assign(bar, { max: total, value: done });
      count.textContent = total ? t.progress(number(done), number(total)) : t.working;
    };
  }
}
