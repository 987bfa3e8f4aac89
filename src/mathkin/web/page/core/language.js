// The page's language. Each module keeps its own phrases, as pairs of English and Chinese.

const preferred = localStorage.getItem("language") ?? navigator.language;
export let language = preferred.startsWith("zh") ? "zh" : "en";

export function switchLanguage() {
  language = language === "zh" ? "en" : "zh";
  localStorage.setItem("language", language);
}

/** Turn { name: [english, chinese] } into an object whose properties follow the language. */
export function phrases(table) {
  const get = (_, name) => table[name][language === "zh" ? 1 : 0];
  return new Proxy(table, { get });
}

export const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });
export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The `lang` of a user's text, so that it gets the right font and voice on a page in the other language. */
export const languageOf = (text) => (/\p{Script=Han}/u.test(text) ? "zh-Hans" : "en");
