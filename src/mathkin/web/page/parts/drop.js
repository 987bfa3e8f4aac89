// A place to drop a file, which is also a button that chooses one.

import { bank } from "../core/bank.js";
import { h } from "../core/dom.js";
import { phrases } from "../core/language.js";
import { toast } from "../core/toast.js";
import { icon } from "./icons.js";

const t = phrases({
  limit: [(size) => `Up to ${size} MB.`, (size) => `最大 ${size} MB。`],
  tooLarge: [
    (name, size) => `${name} is over the limit of ${size} MB. Split it, and add each part.`,
    (name, size) => `${name} 超过了 ${size} MB 的上限，请拆分后再试。`,
  ],
  onlyOne: ["Drop one file at a time here.", "这里一次只能放入一个文件。"],
});

// A file dropped just beside its place would otherwise replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

export function dropZone(label, hint, onFiles, { multiple = false } = {}) {
  const limit = bank.status.limits.upload_bytes;
  const take = (files) => {
    const large = files.find((file) => file.size >= limit);
    if (large) toast(t.tooLarge(large.name, limit >> 20));
    else if (files.length > 1 && !multiple) toast(t.onlyOne);
    else if (files.length) onFiles(...files);
  };
  const onchange = ({ target }) => {
    take([...target.files]);
    target.value = ""; // so that a corrected file of the same name can be chosen again
  };
  const zone = h(
    "label.drop",
    {
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
      ondrop: (event) => {
        zone.classList.remove("over");
        take([...event.dataTransfer.files]);
      },
    },
    h("input.unseen", { type: "file", multiple, onchange }),
    icon("upload"),
    h("strong", label),
    h("span.quiet", hint, " ", t.limit(limit >> 20)),
  );
  return zone;
}
