// The whole text, with its errors in place and its names completed.

import { element, refill } from "./dom.js";
import { ask } from "./server.js";
import { edit } from "./store.js";
import { button, faultList, panel } from "./widgets.js";

const CHECK_PAUSE_MS = 200;
const MOST_COMPLETIONS = 8;
const SYNTAX = [
  ["Size: S, M, L", "a parameter"],
  ["Size: S < M < L", "ordered values"],
  ["Age: ~-1, adult {18..99}", "an invalid value, and a range"],
  ["[rules]", ""],
  ["never A[x] and B[y, z]", "an invalid pair"],
  ["A[x] -> B[y]", "a one-way bound"],
  ["A[x] <-> B[y]", "a mutual bound"],
  ["A[x] >> B, C", "a skip"],
  ["rule Name: N + M <= 4", "a named rule"],
  ["let cheap = A[x] or not B[y]", "an alias"],
  ["[outputs]", ""],
  ["Fee: 0", "an output"],
  ["if A[x] then Fee = 5", "an assignment"],
  ["[cover]", ""],
  ["strength 3: A, B, C", "triples among these"],
  ["force A[x] and B[y]", "in some test"],
  ["ignore A[x] and B[y]", "allowed, but not required"],
  ["cost 9: A[x]", "a dearer test"],
];

/**
 * The names that could end what is typed before the caret, and how much of it they replace.
 * @type {(before: string, outline: Outline) => { names: string[], length: number }}
 */
function completions(before, { columns, other_names }) {
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const [, owner, list] = /^(.*)\[([^\]]*)$/.exec(line) ?? [];
  const column = columns
    .filter(({ typed }) => owner?.trimEnd().endsWith(typed))
    .sort((a, b) => b.typed.length - a.typed.length)[0];
  const starts = [...line.matchAll(/(?<![\p{L}\p{N}_])[\p{L}\p{N}_"]/gu)].map(({ index }) =>
    line.slice(index),
  );
  const candidates = column
    ? column.values.map(({ typed }) => typed)
    : [...columns.map(({ typed }) => typed), ...other_names];
  for (const start of column ? [list.slice(list.lastIndexOf(",") + 1).trimStart()] : starts) {
    const names = candidates.filter(
      (name) => name.toLowerCase().startsWith(start.toLowerCase()) && name !== start,
    );
    if (names.length) return { names: names.slice(0, MOST_COMPLETIONS), length: start.length };
  }
  return { names: [], length: 0 };
}

/** @returns {View} */
export function bulkView() {
  /** The latest state, and the one that the text in the box began from. @type {State} */
  let state;
  /** @type {State | undefined} */
  let base;
  /** @type {Fault[]} */
  let errors = [];
  let offer = { names: /** @type {string[]} */ ([]), length: 0 };
  let chosen = 0;
  let timer = 0;
  const box = element("textarea", {
    "aria-label": "The model's text",
    spellcheck: "false",
    wrap: "off",
    "aria-controls": "completions",
    oninput,
    onkeydown,
    onscroll: place,
    onblur: () => complete(false),
    onclick: () => complete(false),
  });
  const backdrop = element("pre", { "aria-hidden": "true" });
  const caret = element("span", {});
  const popup = element("ul", {
    id: "completions",
    role: "listbox",
    "aria-label": "Completions",
    hidden: true,
  });
  const errorList = element("div", { "aria-live": "polite" });
  const conflict = element("div", { role: "alert" });
  const isChanged = () => base !== undefined && box.value !== base.model.outline.text;
  const saveButton = button("Save", () => save(base), { class: "primary", title: "Ctrl+S" });
  const revertButton = button("Discard changes", load);

  function load() {
    base = state;
    box.value = state.model.outline.text;
    errors = state.model.outline.errors;
    draw();
  }

  /** @param {State | undefined} seen */
  async function save(seen) {
    const text = box.value;
    await edit({ kind: "set_text", text }, seen?.version);
    if (box.value === text) load();
    else base = state;
    draw();
  }

  /** @type {(from: number, to: number) => Child} */
  function marked(from, to) {
    const spans = errors.flatMap(({ span, line }) =>
      span && line ? [[span[0], Math.max(span[1], span[0] + 1)]] : [],
    );
    const cuts = [
      ...new Set([from, to, ...spans.flat().filter((at) => from < at && at < to)]),
    ].sort((a, b) => a - b);
    return cuts.slice(1).map((end, at) => {
      const text = box.value.slice(cuts[at], end);
      return spans.some(([start, stop]) => start < end && cuts[at] < stop)
        ? element("mark", {}, text)
        : text;
    });
  }

  function draw() {
    refill(
      backdrop,
      marked(0, box.selectionStart),
      caret,
      marked(box.selectionStart, box.value.length),
      "\n\n",
    );
    const jump = (/** @type {Fault} */ { span }) => {
      if (!span) return;
      box.focus();
      box.setSelectionRange(...span);
    };
    refill(
      errorList,
      errors.map((fault) =>
        element(
          "div",
          { class: "error-row" },
          button(fault.line ? `Line ${fault.line}` : "Model", () => jump(fault), { class: "link" }),
          faultList([fault]),
        ),
      ),
    );
    saveButton.disabled = !isChanged();
    revertButton.disabled = !isChanged();
    place();
  }

  function place() {
    backdrop.scrollTo(box.scrollLeft, box.scrollTop);
    popup.style.left = `${Math.max(0, Math.min(caret.offsetLeft - box.scrollLeft, box.clientWidth - 200))}px`;
    popup.style.top = `${caret.offsetTop - box.scrollTop + 22}px`;
  }

  /** @param {boolean} isWanted */
  function complete(isWanted, position = 0) {
    offer = isWanted
      ? completions(box.value.slice(0, box.selectionStart), state.model.outline)
      : { names: [], length: 0 };
    chosen = (position + offer.names.length) % offer.names.length;
    const option = (/** @type {string} */ name, /** @type {number} */ at) =>
      element(
        "li",
        {
          id: `completion-${at}`,
          role: "option",
          "aria-selected": String(at === chosen),
          onmousedown: (/** @type {Event} */ event) => {
            event.preventDefault();
            take(name);
          },
        },
        name,
      );
    refill(popup, offer.names.map(option));
    popup.hidden = !offer.names.length;
    box.setAttribute("aria-activedescendant", popup.hidden ? "" : `completion-${chosen}`);
  }

  /** @param {string} name */
  function take(name) {
    box.setSelectionRange(box.selectionStart - offer.length, box.selectionStart);
    // Unlike setting the value, this can be undone in the box.
    document.execCommand("insertText", false, name);
    complete(false);
  }

  function oninput() {
    errors = [];
    complete(true);
    draw();
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const text = box.value;
      const answer = await /** @type {Promise<Preview>} */ (
        ask("preview", state.version, { edit: { kind: "set_text", text }, with_effects: false })
      ).catch(() => null);
      if (answer && text === box.value) errors = answer.errors;
      draw();
    }, CHECK_PAUSE_MS);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const accept = () => take(offer.names[chosen]);
    /** @type {Record<string, (() => unknown) | undefined>} */
    const keys = popup.hidden
      ? {}
      : {
          ArrowDown: () => complete(true, chosen + 1),
          ArrowUp: () => complete(true, chosen - 1),
          Tab: accept,
          Escape: () => complete(false),
        };
    const action =
      event.key === "s" && (event.ctrlKey || event.metaKey)
        ? () => saveButton.click()
        : keys[event.key];
    if (action) event.preventDefault();
    (action ?? (() => event.key.startsWith("Arrow") && complete(false)))();
  }

  addEventListener("beforeunload", (event) => isChanged() && event.preventDefault());
  const summary = element(
    "dl",
    { class: "syntax" },
    SYNTAX.map(([form, meaning]) => [
      element("dt", { class: !meaning && "section" }, element("code", {}, form)),
      element("dd", {}, meaning),
    ]),
  );
  const hint = element("small", {}, "Tab takes a completion, and Ctrl+S saves.");
  const editing = panel(
    "The model's text",
    [revertButton, saveButton],
    conflict,
    element("div", { class: "source" }, backdrop, box, popup),
    hint,
    errorList,
  );
  return {
    node: element("div", { class: "columns" }, editing, panel("Syntax", null, summary)),
    update(newState) {
      state = newState;
      if (
        base?.version !== state.version &&
        (!isChanged() || box.value === state.model.outline.text)
      )
        load();
      if (base?.model.outline.text === state.model.outline.text) base = state;
      const isInConflict = base?.version !== state.version;
      if (isInConflict === conflict.hasChildNodes()) return;
      const choices = element(
        "div",
        { class: "tools" },
        button("Load that", load),
        button("Replace it with mine", () => save(state)),
      );
      refill(
        conflict,
        isInConflict &&
          element(
            "div",
            { class: "fault" },
            element("strong", {}, "The model has changed elsewhere since you began to type."),
            choices,
          ),
      );
    },
  };
}
