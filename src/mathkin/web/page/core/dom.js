// Building elements. Texts always become text nodes, so nothing that a user typed is read as markup.

const FOCUSABLE = "a[href], button:not(:disabled), input, select, textarea, summary";

const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** Make an element: h("p.quiet", { lang: "en" }, "text", child). Attributes are optional. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  element.append(...nodes(children));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on") || name === "value") element[name] = value;
    else if (name.startsWith("aria-") ? value != null : value || value === 0)
      element.setAttribute(name, value);
  }
  return element;
}

/** Replace an element's children. The keyboard stays on the control of the same `data-key`, or nearby. */
export function fill(element, ...children) {
  const controls = () => [...element.querySelectorAll(FOCUSABLE)];
  const focused = document.activeElement;
  const place = controls().indexOf(focused);
  element.replaceChildren(...nodes(children));
  if (place >= 0) {
    const now = controls();
    const same = focused.dataset.key && now.find((each) => each.dataset.key === focused.dataset.key);
    (same || now[place] || now.at(-1))?.focus({ preventScroll: !same });
  }
  return element;
}

/** A part of the page that is drawn again, and returned, each time the result is called. */
export function region(selector, draw) {
  const element = h(selector);
  return () => fill(element, draw());
}
