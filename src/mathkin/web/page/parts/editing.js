// Correcting and removing an exercise of the bank. Both can be undone.

import { call } from "../core/api.js";
import { bank } from "../core/bank.js";
import { h } from "../core/dom.js";
import { phrases } from "../core/language.js";
import { attempt, toast } from "../core/toast.js";
import { button, formOf, input, labelled, panel, submit } from "./controls.js";
import { question, typeset } from "./typeset.js";

const t = phrases({
  correct: ["Correct the key", "修改答案"],
  key: ["Key", "答案"],
  analysis: ["Worked solution", "解析"],
  was: [(key) => `The bank has: ${key}`, (key) => `题库中现为：${key}`],
  save: ["Save", "保存"],
  saved: ["The key is saved.", "答案已保存。"],
  remove: ["Remove from bank", "从题库删除"],
  removed: [(id) => `#${id} is removed from the bank.`, (id) => `已从题库删除 #${id}。`],
});

/** `onChange` is told true after the change, and false if it is undone. */
export function correctButton(shown, { proposed, look = "plain", onChange } = {}) {
  const open = async () => {
    // What is on show may have been changed or removed since.
    const exercise = await call(`exercise?${new URLSearchParams({ id: shown.id })}`);
    await typeset([exercise]);
    const draft = { ...exercise, answer: proposed ?? exercise.answer };
    const save = async () => {
      await bank.store(draft);
      close();
      onChange?.(true);
      toast(t.saved, () => bank.store(exercise).then(() => onChange?.(false)));
    };
    const close = panel(
      t.correct,
      h("blockquote", question(exercise)),
      formOf(
        "stack",
        () => attempt(save),
        labelled(t.key, input(draft, "answer", { autofocus: true })),
        proposed && h("p.quiet", t.was(exercise.answer)),
        labelled(t.analysis, input(draft, "analysis", { rows: 5 }, "textarea")),
        h("div", submit(t.save)),
      ),
    );
  };
  return button(t.correct, () => attempt(open), { look });
}

export function removeButton(exercise) {
  const remove = async () => {
    await bank.remove(exercise);
    toast(t.removed(exercise.id), () => bank.store(exercise));
  };
  return button(t.remove, () => attempt(remove), { look: "plain danger" });
}
