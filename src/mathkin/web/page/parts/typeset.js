// Exercises as the server typesets them. This is the only place where a text becomes markup.

import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { languageOf } from "../core/language.js";

const BATCH_CHARACTERS = 2 ** 21;
const BATCH_EXERCISES = 200;

const policy = window.trustedTypes?.createPolicy("exercise", { createHTML: (html) => html });
const rendered = new WeakMap();

function batches(exercises) {
  const all = [];
  let room = 0;
  for (const exercise of exercises) {
    const size = JSON.stringify(exercise).length;
    if (size > room || all.at(-1).length === BATCH_EXERCISES) {
      all.push([]);
      room = BATCH_CHARACTERS;
    }
    all.at(-1).push(exercise);
    room -= size;
  }
  return all;
}

/** Fetch the markup of exercises, before they are shown. */
export async function typeset(exercises) {
  for (const batch of batches(exercises.filter((exercise) => exercise && !rendered.has(exercise)))) {
    const results = await call("render", { exercises: batch });
    batch.forEach((exercise, index) => rendered.set(exercise, results[index]));
  }
}

/** One field of an exercise, or one of its options. Until it is typeset, it shows as it was typed. */
export function field(exercise, name, index) {
  const pick = (record) => (index === undefined ? record?.[name] : record?.[name][index]);
  const element = h(`div.typeset.${name}`, { lang: languageOf(exercise.stem) });
  const html = pick(rendered.get(exercise));
  if (html === undefined) element.textContent = pick(exercise);
  else element.innerHTML = policy?.createHTML(html) ?? html;
  return element;
}

/** The stem and the options. */
export function question(exercise) {
  const options = exercise.options.map((_, index) => h("li", field(exercise, "options", index)));
  return [field(exercise, "stem"), options.length > 0 && h("ol.choices", options)];
}
