// Choosing values, or whole parameters, from those of the model.

import { element, moveByArrows, refill, valueName } from "./dom.js";

const MOST_VALUES_SHOWN = 60;
const FEWEST_ROWS_FOR_A_FILTER = 8;

/**
 * A whole parameter is chosen as its value -1. The choice is kept by name while the model changes.
 * @param {string} title
 * @param {boolean} takesParameters
 * @param {() => void} onChange
 * @returns {{ node: HTMLElement, show: (columns: Column[]) => void, chosen: () => Choice[], clear: () => void }}
 */
export function picker(title, takesParameters, onChange) {
  /** @type {Column[]} */
  let columns = [];
  /** @type {Set<string>} */
  const keys = new Set();
  const keyOf = (/** @type {Choice} */ [parameter, value]) =>
    JSON.stringify([columns[parameter].name, columns[parameter].values[value]?.name]);
  /** @type {(parameter: number) => Choice[]} */
  const choicesOf = (parameter) =>
    takesParameters
      ? [[parameter, -1]]
      : columns[parameter].values.map((_, value) => [parameter, value]);
  const filter = element("input", {
    type: "search",
    placeholder: "Filter",
    "aria-label": `Filter ${title}`,
    oninput: draw,
  });
  const list = element("div", { class: "choices" });

  /** @type {(choice: Choice) => HTMLElement} */
  function chip(choice) {
    const column = columns[choice[0]];
    const key = keyOf(choice);
    const value = column.values[choice[1]];
    const name = value ? valueName({ name: value.name, invalid: value.is_invalid }) : column.name;
    const onclick = () => {
      if (!keys.delete(key)) keys.add(key);
      chip.setAttribute("aria-pressed", String(keys.has(key)));
      onChange();
    };
    const chip = element(
      "button",
      {
        type: "button",
        class: "chip",
        "aria-pressed": String(keys.has(key)),
        "aria-label": value && `${column.name}: ${name}`,
        onclick,
      },
      name,
    );
    return chip;
  }

  function draw() {
    const has = (/** @type {string | undefined} */ text) =>
      text?.toLowerCase().includes(filter.value.trim().toLowerCase());
    const chipsOf = (/** @type {number} */ parameter) =>
      choicesOf(parameter).filter(
        (choice) =>
          keys.has(keyOf(choice)) ||
          has(columns[parameter].name) ||
          has(columns[parameter].values[choice[1]]?.name),
      );
    const rows = columns.map((column, parameter) => {
      const choices = chipsOf(parameter);
      const more =
        choices.length > MOST_VALUES_SHOWN && element("small", {}, "The filter finds the rest.");
      const chips = element(
        "div",
        { class: "chips" },
        choices.slice(0, MOST_VALUES_SHOWN).map(chip),
        more,
      );
      return (
        choices.length > 0 &&
        element(
          "div",
          { class: "choice-row" },
          !takesParameters && element("span", {}, column.name),
          chips,
        )
      );
    });
    refill(list, rows);
    list.classList.toggle("whole", takesParameters);
    filter.hidden =
      columns.length < FEWEST_ROWS_FOR_A_FILTER &&
      !filter.value &&
      columns.every((column) => column.values.length <= MOST_VALUES_SHOWN);
    moveByArrows(list, ".choice-row");
  }

  return {
    node: element(
      "div",
      { class: "picker", role: "group", "aria-label": title },
      element("div", { class: "heading" }, element("h3", {}, title), filter),
      list,
    ),
    show(newColumns) {
      if (JSON.stringify(newColumns) === JSON.stringify(columns)) return;
      columns = newColumns;
      draw();
    },
    chosen: () =>
      columns
        .flatMap((_, parameter) => choicesOf(parameter))
        .filter((choice) => keys.has(keyOf(choice))),
    clear() {
      keys.clear();
      for (const chip of list.querySelectorAll("[aria-pressed=true]")) {
        chip.setAttribute("aria-pressed", "false");
      }
    },
  };
}
