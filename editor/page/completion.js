// The list of words that opens at the caret. The server says which words fit there.

import { element, refill } from "./dom.js";
import { ask } from "./server.js";

/**
 * `onkeydown` says whether the list has used the key.
 * @param {HTMLTextAreaElement} box
 * @returns {{ node: HTMLElement, open: () => void, close: () => void, onkeydown: (event: KeyboardEvent) => boolean }}
 */
export function completionList(box) {
  const node = element("ul", {
    id: "completions",
    role: "listbox",
    "aria-label": "Completions",
    hidden: true,
  });
  /** @type {Completion[]} */
  let words = [];
  let chosen = 0;
  // Only the answer to the latest question counts.
  let latest = 0;
  let answered = Promise.resolve();

  /** @type {(word: Completion, position: number) => HTMLElement} */
  function option(word, position) {
    const onmousedown = (/** @type {Event} */ event) => {
      event.preventDefault();
      take(word.text);
    };
    const isChosen = String(position === chosen);
    return element(
      "li",
      { id: `completion-${position}`, role: "option", "aria-selected": isChosen, onmousedown },
      word.text,
    );
  }

  /** @type {(newWords: Completion[], position?: number) => void} */
  function show(newWords, position = 0) {
    words = newWords;
    chosen = (position + words.length) % words.length;
    refill(node, words.map(option));
    node.hidden = !words.length;
    box.setAttribute("aria-activedescendant", node.hidden ? "" : `completion-${chosen}`);
  }

  /** @param {number} turn */
  async function fetchWords(turn) {
    if (turn !== latest) return;
    const halves = {
      before_caret: box.value.slice(0, box.selectionStart),
      after_caret: box.value.slice(box.selectionStart),
    };
    const answer = /** @type {Promise<Completion[]>} */ (ask("completions", null, halves));
    const found = await answer.catch(() => []);
    if (turn === latest) show(found);
  }

  function close() {
    latest++;
    show([]);
  }

  /**
   * The list may still be that of an earlier keystroke, so the word is sought in the latest one.
   * @param {string} text
   */
  async function take(text) {
    const turn = latest;
    await answered;
    const word = words.find((candidate) => candidate.text === text) ?? words[0];
    if (turn !== latest || !word) return;
    box.setSelectionRange(...word.span);
    // Unlike setting the value, this can be undone in the box.
    document.execCommand("insertText", false, word.text);
    close();
  }

  /** @type {Record<string, (() => unknown) | undefined>} */
  const actions = {
    ArrowDown: () => show(words, chosen + 1),
    ArrowUp: () => show(words, chosen - 1),
    Tab: () => take(words[chosen].text),
    Escape: close,
  };

  return {
    node,
    open() {
      const turn = ++latest;
      // A large model is slow to read, so only one question is under way at a time.
      answered = answered.then(() => fetchWords(turn));
    },
    close,
    onkeydown(event) {
      const action = node.hidden ? undefined : actions[event.key];
      if (action) action();
      else if (/^(Arrow|Home|End|Page)/.test(event.key)) close();
      return Boolean(action);
    },
  };
}
