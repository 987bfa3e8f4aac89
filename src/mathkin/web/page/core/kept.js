// Work in progress, kept in this browser: the server holds nothing for anyone.
// It is in IndexedDB because pictures and class files do not fit in localStorage.

import { phrases } from "./language.js";
import { toast } from "./toast.js";

const t = phrases({
  unsaved: [
    "This browser cannot save your work, so it will be lost when you close or reload the page.",
    "浏览器无法保存当前内容，关闭或刷新页面后将会丢失。",
  ],
});

const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("mathkin");
  opening.onupgradeneeded = () => opening.result.createObjectStore("kept");
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

async function transact(mode, act) {
  const transaction = (await database).transaction("kept", mode);
  const request = act(transaction.objectStore("kept"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** A value that survives a reload and is the same in every tab. */
export async function kept(name, initial) {
  const read = async () =>
    (await transact("readonly", (store) => store.get(name)).catch(() => null)) ?? initial;
  const tabs = new BroadcastChannel(name);
  const watchers = [];
  let value = await read();
  const change = (next) => {
    value = next;
    for (const watcher of watchers) watcher();
  };
  tabs.onmessage = async () => change(await read());
  return {
    get value() {
      return value;
    },
    set(next) {
      change(next);
      transact("readwrite", (store) => store.put(next, name)).then(
        () => tabs.postMessage(null),
        () => toast(t.unsaved),
      );
    },
    watch: (watcher) => watchers.push(watcher),
  };
}
