// What the page knows of the served bank, and the changes that it makes to it.

import { call } from "./api.js";

const watchers = [];
const PATIENCE = 1000;

export const bank = {
  status: null,
  contents: { concepts: {}, columns: {} },
  /** Called when the contents of a large bank arrive, seconds after the rest. */
  onLateContents: null,
  /** Be told of each change to the bank, with the exercise if one was stored. */
  watch: (watcher) => watchers.push(watcher),

  async refresh(stored) {
    const listing = call("contents").then((contents) => void (bank.contents = contents));
    const lateness = new Promise((resolve) => setTimeout(resolve, PATIENCE, true));
    const [status, isLate] = await Promise.all([call("status"), Promise.race([listing, lateness])]);
    bank.status = status;
    if (isLate) listing.then(bank.onLateContents, () => null);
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
