// What the page knows of the served bank, and the changes that it makes to it.

import { call } from "./api.js";

const watchers = [];

export const bank = {
  status: null,
  contents: null,
  /** Be told of each change to the bank, with the exercise if one was stored. */
  watch: (watcher) => watchers.push(watcher),

  async refresh(stored) {
    [bank.status, bank.contents] = await Promise.all([call("status"), call("contents")]);
    for (const watcher of watchers) watcher(stored);
  },

  async store(exercise) {
    const { skipped } = await call("add", { exercises: [exercise], replace: true });
    if (skipped.length) throw new Error(skipped[0].cause);
    await bank.refresh(exercise);
  },

  async remove(exercise) {
    await call("remove", { ids: [exercise.id] });
    await bank.refresh();
  },
};
