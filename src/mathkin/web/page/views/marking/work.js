// The class being marked: its file and the teacher's rulings, which go with every request.

import { form } from "../../core/api.js";
import { kept } from "../../core/kept.js";
import { phrases } from "../../core/language.js";
import { toast } from "../../core/toast.js";
import { verdictName } from "./verdicts.js";

const t = phrases({
  newKey: [(key) => `the key is ${key}`, (key) => `答案改为 ${key}`],
  row: [(row) => ` (row ${row} only)`, (row) => `（仅第 ${row} 行）`],
});

/** Null, or { file, use_bank, rulings }. */
export const work = await kept("class", null);

export function classForm(more = {}) {
  return form({ ...work.value, rulings: JSON.stringify(work.value.rulings.flat()), ...more });
}

export function describe([{ question, key, response, verdict, row }]) {
  const change = verdict ? `${response} → ${verdictName(verdict)}` : t.newKey(key);
  return `${question}: ${change}${row ? t.row(row) : ""}`;
}

/** Add one decision, which is undone as one: a ruling, or one for each typing of an answer. */
export function decide(...decision) {
  work.set({ ...work.value, rulings: [...work.value.rulings, decision] });
  toast(describe(decision), () => undo(decision));
}

export function undo(decision) {
  work.set({ ...work.value, rulings: work.value.rulings.filter((each) => each !== decision) });
}
