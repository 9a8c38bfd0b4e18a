// Making a rule by choosing values, or by typing it, with its consequences beside it.

import { element, refill } from "./dom.js";
import { picker } from "./picker.js";
import { edit } from "./store.js";
import { button, livePreview } from "./widgets.js";

const FORMS = {
  never: "Never together",
  needs: "First needs second",
  needed_by: "Second needs first",
  mutual: "Both or neither",
  skips: "First skips parameters",
  expects: "First sets an output",
};

/**
 * The preview, the name and the button that saves.
 * @param {(name: string | null) => Edit | null} current
 * @param {() => void} onSaved
 * @returns {{ node: HTMLElement, refresh: (version: number, isTyped?: boolean) => void }}
 */
function saver(current, onSaved) {
  let version = 0;
  const name = element("input", {
    placeholder: "Name (optional)",
    "aria-label": "Name of the new rule",
    autocomplete: "off",
  });
  const offer = element("span", {});
  const save = async () => {
    const line = current(name.value);
    if (!line) return;
    await edit(line, version);
    name.value = "";
    onSaved();
    preview.show(null, version);
  };
  const add = button("Add the rule", save, { class: "primary" });
  const preview = livePreview((answer) => {
    const suggestion = answer?.lines[0]?.suggested_name;
    add.disabled = !answer;
    name.hidden = Boolean(answer) && !suggestion;
    refill(
      offer,
      suggestion &&
        button(`Use “${suggestion}”`, () => (name.value = suggestion), { class: "link" }),
    );
  });
  return {
    node: element(
      "div",
      {},
      preview.node,
      element("div", { class: "buttons" }, name, offer, element("span", { class: "gap" }), add),
    ),
    refresh(newVersion, isTyped) {
      version = newVersion;
      preview.show(current(null), version, isTyped);
    },
  };
}

/** @returns {View} */
export function pickingView() {
  let version = -1;
  let form = "never";
  const first = picker("First", false, refresh);
  const second = picker("Second", false, refresh);
  const skipped = picker("Skipped", true, refresh);
  const sides = [first, second, skipped];
  const output = element("select", { onchange: refresh });
  const expected = element("input", {
    autocomplete: "off",
    oninput: () => result.refresh(version, true),
  });
  const setting = element(
    "div",
    { class: "picker" },
    element("div", { class: "field" }, element("label", {}, "Output", output)),
    element("div", { class: "field" }, element("label", {}, "Expected value", expected)),
  );
  const radios = Object.entries(FORMS).map(([value, label]) =>
    element(
      "label",
      { class: "check" },
      element("input", {
        type: "radio",
        name: "form",
        value,
        checked: value === form,
        onchange: () => {
          form = value;
          refresh();
        },
      }),
      label,
    ),
  );

  /** @type {(name: string | null) => Edit | null} */
  function current(name) {
    const others = form === "skips" ? skipped.chosen() : second.chosen();
    const hasSecondPart = form === "expects" ? expected.value.trim() !== "" : others.length > 0;
    if (!first.chosen().length || !hasSecondPart) return null;
    const choice = {
      form,
      first: first.chosen(),
      second: others,
      parameters: others.map(([parameter]) => parameter),
      output: output.value,
      value: expected.value,
    };
    return {
      kind: "add_choice",
      choice: form === "skips" ? { ...choice, second: [] } : choice,
      name,
    };
  }

  function refresh() {
    second.node.hidden = ["skips", "expects"].includes(form);
    skipped.node.hidden = form !== "skips";
    setting.hidden = form !== "expects";
    result.refresh(version);
  }

  const result = saver(current, () => {
    for (const side of sides) side.clear();
  });
  const forms = element(
    "div",
    { class: "forms", role: "radiogroup", "aria-label": "Kind of rule" },
    radios,
  );
  return {
    node: element(
      "div",
      {},
      forms,
      element("div", { class: "pickers" }, first.node, second.node, skipped.node, setting),
      result.node,
    ),
    update({ version: newVersion, model: { outline } }) {
      if (version === newVersion) return;
      version = newVersion;
      for (const side of sides) side.show(outline.columns);
      const outputs = outline.lines.filter((line) => line.kind === "output");
      refill(
        output,
        outputs.map(({ name }) =>
          element("option", { value: name, selected: name === output.value }, name),
        ),
      );
      radios[radios.length - 1].hidden = !outputs.length;
      refresh();
    },
  };
}

/** @returns {View} */
export function typingView() {
  let version = -1;
  const text = element("input", {
    class: "code",
    autocomplete: "off",
    spellcheck: "false",
    oninput: () => result.refresh(version, true),
  });
  const result = saver(
    (name) =>
      text.value.trim() ? { kind: "add_line", below: "rules", text: text.value, name } : null,
    () => (text.value = ""),
  );
  const hint = element(
    "small",
    {},
    "Such as Age >= 18 -> Drink[wine], or an alias: let cheap = Ticket[coach]",
  );
  return {
    node: element(
      "div",
      {},
      element("div", { class: "field" }, element("label", {}, "Rule", text), hint),
      result.node,
    ),
    update(state) {
      if (version === state.version) return;
      version = state.version;
      result.refresh(version);
    },
  };
}
