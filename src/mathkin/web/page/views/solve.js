// Solve one problem: its quantities, its steps, how sure the answer is, and a solved neighbour.

import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { language, languageOf, percent, phrases } from "../core/language.js";
import { basketButton, card, reasons, working } from "../parts/card.js";
import { badge, button, formOf, heading, input, notice, submit } from "../parts/controls.js";
import { Job } from "../parts/job.js";
import { SOLVER_KEY, relatedButtons } from "../parts/related.js";
import { typeset } from "../parts/typeset.js";

const t = phrases({
  title: ["Solve a problem", "解题"],
  lead: ["The steps, and how sure the answer is.", "给出步骤，并如实说明有多大把握。"],
  problem: ["Problem", "题目"],
  placeholder: ["Type or paste a problem, in English or Chinese", "输入或粘贴一道题，中英文均可"],
  solve: ["Solve", "解题"],
  example: ["Try an example", "试试例题"],
  answer: ["Answer", "答案"],
  exact: ["Exact", "精确计算"],
  veryLikely: ["Very likely right", "很有把握"],
  likely: ["Likely right: check the steps", "较有把握，请核对步骤"],
  unsure: ["Not sure enough to answer", "把握不足，不给出答案"],
  unsolvable: ["Cannot answer this", "无法解答"],
  guesses: ["Guesses, which may all be wrong", "可能的结果（也许都不对）"],
  neighbour: ["A solved neighbour from the bank", "题库中的同类例题"],
  sameMethod: ["Same method", "解法相同"],
});

const EXAMPLES = {
  en: [
    "Omar buys 6 tickets at $7 each and pays with $50. How much change does he get?",
    "Each table seats 8 guests. How many tables are needed for 50 guests?",
    "Solve 3(x - 2) = 2x + 5.",
  ],
  zh: [
    "妈妈买了3千克苹果，每千克8元，付了50元，应找回多少元？",
    "一件上衣原价240元，打八折出售，现价是多少元？",
    "解方程：3(x-2)=2x+5",
  ],
};
const VERY_LIKELY = 0.95;
const SHOWN_GUESSES = 3;

const state = { problem: "", examplesShown: 0 };

/** A text with its quantities marked. Their places count code points, as Python does. */
function highlighted(typed, { text, quantities }) {
  // The server's text has half-width punctuation. Where that is all that differs, the teacher's is shown.
  const [own, plain] = [[...typed], [...text]];
  const isSame =
    own.length === plain.length && own.every((each, at) => each === plain[at] || /\p{P}/u.test(each));
  const characters = isSame ? own : plain;
  const between = (start, end) => characters.slice(start, end).join("");
  const pieces = quantities.map(({ start, end }, index) => [
    between(quantities[index - 1]?.end ?? 0, start),
    h("mark", between(start, end)),
  ]);
  return h("p.problem.lines", pieces, between(quantities.at(-1)?.end ?? 0));
}

function certainty(confidence) {
  if (confidence === 1) return badge(t.exact, "good");
  const share = percent(Math.min(confidence, 0.99));
  return confidence < VERY_LIKELY
    ? badge(`${t.likely} · ${share}`, "warn")
    : badge(`${t.veryLikely} · ${share}`, "good");
}

function step({ text, sources }) {
  const quoted = sources.filter((source) => !text.startsWith(source));
  return h(
    "li",
    h("span.line", text),
    quoted.map((source) => h("q.quiet", source)),
  );
}

function outcome({ status, parts, steps, option, written, confidence, reason, alternatives }) {
  if (parts.length) {
    return parts.map((part, index) =>
      h("div.stack", h("h3", `(${index + 1}) ${part.question ?? ""}`), outcome(part)),
    );
  }
  if (status === "solved") {
    const answer = h("strong", option && `${option}. `, written);
    return [
      h("ol.steps", steps.map(step)),
      h("p.answer", h("span.quiet", t.answer), answer, certainty(confidence)),
    ];
  }
  const guesses = alternatives
    .slice(0, SHOWN_GUESSES)
    .map((each) => h("li", `${each.expression} → ${each.written} (${percent(each.confidence)})`));
  return [
    notice("warn", h("strong", t[status]), h("p", reason)),
    guesses.length > 0 && h("details", h("summary", t.guesses), h("ul", guesses)),
  ];
}

/** The problem as an exercise, which has a key only if it was solved. */
function asExercise(stem, { written, steps, parts }) {
  const lines = written ? (parts.length ? parts.flatMap((part) => part.steps) : steps) : [];
  const analysis = lines.map((line) => line.text).join("\n");
  return {
    id: "",
    stem,
    options: [],
    answer: written ?? "",
    analysis,
    concepts: [],
    extra: written ? SOLVER_KEY : {},
  };
}

const solving = new Job(({ exercise, solution, read }) =>
  h(
    "section.card.stack.solution",
    { lang: languageOf(read.text), "aria-live": "polite" },
    highlighted(exercise.stem, read),
    outcome(solution),
    h("div.row.actions", basketButton(exercise), relatedButtons(exercise)),
  ),
);

const neighbour = new Job((example) => {
  if (!example) return null;
  const { exercise } = example.match;
  const above = h("div.row", example.same_method && badge(t.sameMethod, "good"), reasons(example.match));
  const tools = !exercise.analysis && working(example.working);
  return [
    h("h2", t.neighbour),
    card(exercise, {
      above,
      tools,
      isOpen: true,
      actions: [basketButton(exercise), relatedButtons(exercise)],
    }),
  ];
});

function solve() {
  const problem = state.problem.trim();
  if (!problem) return;
  solving.run(async (options) => {
    const [solution, read] = await Promise.all([
      call("solve", { problem }, options),
      call("quantities", { text: problem }, options),
    ]);
    const exercise = asExercise(problem, solution);
    await typeset([exercise]);
    return { exercise, solution, read };
  });
  neighbour.run(async (options) => {
    // Whatever is wrong with the problem or the server, the solution above says so.
    const example = await call("worked-example", { problem }, options).catch(() => null);
    await typeset([example?.match.exercise]);
    return example;
  });
}

export function view() {
  const onkeydown = (event) => {
    // While an input method is open, Enter chooses a character.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    solve();
  };
  const attributes = {
    rows: 3,
    required: true,
    placeholder: t.placeholder,
    "aria-label": t.problem,
    onkeydown,
  };
  const box = input(state, "problem", attributes, "textarea");
  const showExample = () => {
    const examples = EXAMPLES[language];
    box.value = state.problem = examples[state.examplesShown++ % examples.length];
    solve();
  };
  return [
    heading(t.title, t.lead),
    formOf(
      "stack.tight",
      solve,
      box,
      h("div.row", submit(t.solve), button(t.example, showExample, { look: "plain" })),
    ),
    solving.show(),
    neighbour.show(),
  ];
}
