// The whole text, with its errors in place and its names completed.

import { completionList } from "./completion.js";
import { element, refill } from "./dom.js";
import { ask } from "./server.js";
import { edit } from "./store.js";
import { button, faultList, panel } from "./widgets.js";

const CHECK_PAUSE_MS = 200;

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

/** @returns {View} */
export function bulkView() {
  /** @type {State} */
  let state;
  /** The state that the text in the box began from. @type {State | undefined} */
  let base;
  /** @type {Fault[]} */
  let errors = [];
  let timer = 0;
  const box = element("textarea", {
    "aria-label": "The model's text",
    spellcheck: "false",
    wrap: "off",
    "aria-controls": "completions",
    oninput,
    onkeydown,
    onscroll: place,
    onblur: () => completions.close(),
    onclick: () => completions.close(),
  });
  const backdrop = element("pre", { "aria-hidden": "true" });
  const caret = element("span", {});
  const completions = completionList(box);
  const popup = completions.node;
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

  /**
   * A part of the text, with its errors marked.
   * @type {(from: number, to: number) => Child}
   */
  function marked(from, to) {
    const spans = errors.flatMap(({ span, line }) =>
      span && line ? [[span[0], Math.max(span[1], span[0] + 1)]] : [],
    );
    const inner = spans.flat().filter((offset) => from < offset && offset < to);
    const cuts = [...new Set([from, to, ...inner])].sort((a, b) => a - b);
    return cuts.slice(1).map((end, position) => {
      const begin = cuts[position];
      const text = box.value.slice(begin, end);
      return spans.some(([start, stop]) => start < end && begin < stop)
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

  function oninput() {
    errors = [];
    completions.open();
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
    if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      saveButton.click();
    } else if (completions.onkeydown(event)) {
      event.preventDefault();
    }
  }

  addEventListener("beforeunload", (event) => {
    if (isChanged()) event.preventDefault();
  });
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
