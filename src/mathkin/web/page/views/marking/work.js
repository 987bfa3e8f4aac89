// The class being marked: its file and the teacher's rulings, which go with every request.

import { form } from "../../core/api.js";
import { kept } from "../../core/kept.js";

/** Null, or { file, use_bank, rulings }. */
export const work = await kept("class", null);

export function classForm(more = {}) {
  return form({ ...work.value, rulings: JSON.stringify(work.value.rulings.flat()), ...more });
}

/** Add one decision, which is undone as one: a ruling, or one for each typing of an answer. */
export function decide(...rulings) {
  work.set({ ...work.value, rulings: [...work.value.rulings, rulings] });
}

export function undo(index) {
  work.set({ ...work.value, rulings: work.value.rulings.toSpliced(index, 1) });
}
