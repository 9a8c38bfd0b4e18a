// Small parts that several screens use.

import { element, refill } from "./dom.js";
import { ask, faultsOf, Refusal } from "./server.js";
import { worded } from "./terms.js";

const TYPING_PAUSE_MS = 150;
export const notice = element("div", { class: "notice", role: "alert" });

/** Messages quote with backticks. @type {(message: string) => Child} */
const withCode = (message) =>
  message
    .split(/`([^`]*)`/)
    .map((part, position) => (position % 2 ? element("code", {}, part) : part));

/** The name tcsat keeps its small letter. @type {(text: string) => string} */
const capitalised = (text) => text.replace(/^(?!tcsat)./, (first) => first.toUpperCase());

/** @type {(faults: Fault[]) => HTMLElement[]} */
export const faultList = (faults) =>
  faults.map(({ message, details = [], help }) =>
    element(
      "p",
      { class: "fault" },
      element("strong", {}, withCode(capitalised(worded(message)))),
      [...details, ...(help ? [help] : [])].map((line) =>
        element("span", {}, withCode(worded(line))),
      ),
    ),
  );

/** Shows something in a corner until it is dismissed. @type {(content: Child) => void} */
export function announce(content) {
  refill(notice, content, element("button", { onclick: () => refill(notice) }, "Dismiss"));
}

/** @type {(error: unknown) => void} */
export function complain(error) {
  announce(faultList(faultsOf(error)));
}

/**
 * `key` lets it keep the focus when its screen is drawn again.
 * @type {(label: Child, action: () => unknown, attributes?: Attributes) => HTMLButtonElement}
 */
export function button(label, action, attributes = {}) {
  const onclick = () => {
    refill(notice);
    Promise.resolve(action()).catch(complain);
  };
  return element("button", { type: "button", onclick, ...attributes }, label);
}

/** @type {(symbol: string, label: string, action: () => unknown, isDisabled?: boolean) => HTMLButtonElement} */
export const iconButton = (symbol, label, action, isDisabled = false) =>
  button(symbol, isDisabled ? () => {} : action, {
    class: "icon",
    title: label,
    "aria-label": label,
    "aria-disabled": isDisabled && "true",
    key: label,
  });

/** @type {(title: Child, tools: Child, ...content: Child[]) => HTMLElement} */
export const panel = (title, tools, ...content) =>
  element(
    "section",
    { class: "panel" },
    element(
      "div",
      { class: "heading" },
      element("h2", {}, title),
      element("div", { class: "tools" }, tools),
    ),
    content,
  );

/**
 * Replaces a node's content. What has a `key` keeps its focus and what was typed in it.
 * @type {(node: HTMLElement, ...children: Child[]) => void}
 */
export function redraw(node, ...children) {
  const keyed = () =>
    new Map([...node.querySelectorAll("[key]")].map((child) => [child.getAttribute("key"), child]));
  const before = keyed();
  const focused = node.contains(document.activeElement) && document.activeElement;
  refill(node, children);
  for (const [key, now] of keyed()) {
    const was = before.get(key);
    if (was instanceof HTMLInputElement && now instanceof HTMLInputElement) now.value = was.value;
    if (was === focused && now instanceof HTMLElement) now.focus();
  }
}

/**
 * Buttons of which one is chosen.
 * @type {(label: string, names: string[], onChoose: (name: string) => void) => HTMLElement}
 */
export function switcher(label, names, onChoose) {
  const choose = (/** @type {string} */ name) => {
    for (const [position, choice] of buttons.entries()) {
      choice.setAttribute("aria-pressed", String(names[position] === name));
    }
    onChoose(name);
  };
  const buttons = names.map((name, position) =>
    button(name, () => choose(name), { "aria-pressed": String(position === 0) }),
  );
  return element("div", { class: "switcher", role: "group", "aria-label": label }, buttons);
}

/** @type {(effects: Effects) => HTMLElement} */
export function effectList({ kills, excludes, allows, outputs, has_more }) {
  /** @type {(heading: string, items: string[]) => Child} */
  const list = (heading, items) =>
    items.length > 0 && [
      element("h4", {}, `${heading} (${items.length}${has_more ? " or more" : ""})`),
      element(
        "ul",
        { class: "combinations" },
        items.map((item) => element("li", {}, item)),
      ),
    ];
  const losses = kills.map(({ subject, is_every_test, rules }) =>
    element(
      "div",
      { class: "fault" },
      element(
        "strong",
        {},
        is_every_test ? "No test could obey these rules" : `No test could have ${subject}`,
      ),
      rules.map((rule) => element("code", {}, rule.text)),
    ),
  );
  const isIdle = !kills.length && !excludes.length && !allows.length && !outputs.length;
  return element(
    "div",
    { class: "effects" },
    losses,
    list("Excludes", excludes),
    list("Allows", allows),
    outputs.map((output) => element("p", {}, output)),
    isIdle &&
      element("p", { class: "faint" }, "This changes nothing about which tests are possible."),
  );
}

/**
 * Shows what an edit would do. Only the answer to the last question counts.
 * @type {(onAnswer?: (preview: Preview | null) => void) => { node: HTMLElement, show: (edit: Edit | null, version: number, isTyped?: boolean) => void }}
 */
export function livePreview(onAnswer = () => {}) {
  const node = element("div", { class: "preview", "aria-live": "polite" });
  let latest = 0;
  return {
    node,
    async show(edit, version, isTyped = false) {
      const turn = ++latest;
      node.setAttribute("aria-busy", String(Boolean(edit)));
      onAnswer(null);
      if (!edit) return refill(node);
      if (isTyped) await new Promise((resume) => setTimeout(resume, TYPING_PAUSE_MS));
      if (turn !== latest) return;
      const answer = await /** @type {Promise<Preview>} */ (
        ask("preview", version, { edit, with_effects: true })
      ).catch((error) => /** @type {Error} */ (error));
      if (turn !== latest) return;
      node.setAttribute("aria-busy", "false");
      if (answer instanceof Error) {
        const isStale = answer instanceof Refusal && answer.isStale;
        return refill(node, !isStale && faultList(faultsOf(answer)));
      }
      const sentences = answer.lines.map((line) => [
        element("p", { class: "sentence" }, line.sentence),
        element("code", {}, line.text),
      ]);
      refill(node, sentences, answer.effects && effectList(answer.effects));
      onAnswer(answer);
    },
  };
}
