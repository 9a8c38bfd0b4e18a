// Parameters with their values, structures, and outputs.

import { openForm, remove } from "./dialog.js";
import { element, valueName } from "./dom.js";
import { act, edit } from "./store.js";
import { button, complain, iconButton, panel, redraw } from "./widgets.js";

const VALUES_HINT =
  "Separate values with commas. 1..5 is a range, ~bad is invalid, Card {Visa, Amex} has expansions, and <Name> is a copy.";

const placeOf = (/** @type {OutlineLine} */ { structure, name }) => ({ structure, name });
const fullName = (/** @type {OutlineLine} */ { structure, name }) =>
  structure === null ? `${name}` : `${name} of ${structure}`;

/**
 * The items that something must be put before, to move one step back or one step on. `null` stands
 * for the end of the list, and `undefined` for a step that cannot be taken.
 * @type {<T>(all: T[], position: number) => (T | null | undefined)[]}
 */
const steps = (all, position) => [
  all[position - 1],
  position + 1 < all.length ? (all[position + 2] ?? null) : undefined,
];

/** @param {string | null} structure */
function addParameter(structure) {
  const fields = [
    { name: "name", label: "Name" },
    { name: "values", label: "Values", hint: VALUES_HINT },
  ];
  openForm({
    title: "Add a parameter",
    fields,
    verb: "Add",
    submit: (values) => edit({ kind: "add_parameter", structure, ...values }),
  });
}

function addStructure() {
  const fields = [
    {
      name: "name",
      label: "Name",
      hint: "A structure is a set of parameters, such as those of a traveller, that a test holds several times.",
    },
    { name: "parameter", label: "Its first parameter" },
    { name: "values", label: "Values" },
    {
      name: "copy",
      label: "Its first copy",
      hint: "For more copies, add a parameter whose values are <Name>.",
    },
  ];
  openForm({
    title: "Add a structure",
    fields,
    verb: "Add",
    submit: (values) => edit({ kind: "add_structure", ...values }),
  });
}

function pasteColumns() {
  const fields = [
    {
      name: "text",
      label: "Columns",
      rows: 10,
      hint: "Copy cells from a spreadsheet, with each parameter's name above its values.",
    },
  ];
  openForm({
    title: "Paste columns",
    fields,
    verb: "Add",
    submit: ({ text }) => edit({ kind: "paste", text }),
  });
}

/** @type {(line: OutlineLine, version: number) => void} */
function editParameter(line, version) {
  const fields = [
    {
      name: "name",
      label: "Name",
      value: line.name ?? "",
      hint: "A new name reaches the rules and the frozen tests.",
    },
    { name: "note", label: "Note", value: line.note },
    { name: "ordered", label: "Its values are in order, lowest first", value: line.is_ordered },
  ];
  const parameter = placeOf(line);
  /** @type {(values: Record<string, string>) => Promise<void>} */
  const submit = ({ name, note, ordered }) =>
    edit(
      [
        note !== line.note && { kind: "set_note", line: line.line, note },
        Boolean(ordered) !== line.is_ordered && {
          kind: "set_ordered",
          parameter,
          is_ordered: Boolean(ordered),
        },
        name !== line.name && { kind: "rename_parameter", parameter, name },
      ],
      version,
    );
  openForm({ title: `Parameter ${line.name}`, fields, submit });
}

/** @type {(line: OutlineLine, position: number, direction: number, version: number) => Promise<void>} */
async function moveValue(line, position, direction, version) {
  const before = steps(
    line.items.map((item) => item.name),
    position,
  )[direction];
  if (before !== undefined)
    await edit(
      { kind: "move_value", parameter: placeOf(line), value: line.items[position].name, before },
      version,
    );
}

/** @type {(line: OutlineLine, position: number, version: number) => void} */
function editValue(line, position, version) {
  const item = line.items[position];
  const target = { parameter: placeOf(line), value: item.name };
  const valueFields = [
    { name: "name", label: "Name", value: item.name },
    {
      name: "expansions",
      label: "Expansions",
      value: item.expansions,
      hint: "Texts or a range that tests take in turn, such as Visa, Amex or 18..99.",
    },
    { name: "invalid", label: "Invalid: the system should refuse it", value: item.is_invalid },
  ];
  openForm({
    title: `${item.is_value ? "Value" : "Values"} of ${line.name}`,
    fields: item.is_value
      ? valueFields
      : [{ name: "text", label: "Range or copy", value: item.name }],
    submit: ({ name, expansions, invalid, text }) =>
      edit(
        item.is_value
          ? { kind: "change_value", ...target, name, expansions, is_invalid: Boolean(invalid) }
          : { kind: "change_item", ...target, text },
        version,
      ),
    others: [
      ["Delete", () => remove(item.name, { kind: "remove_value", ...target }, version)],
      ["Move left", () => moveValue(line, position, 0, version)],
      ["Move right", () => moveValue(line, position, 1, version)],
    ],
  });
}

/** @type {(line: OutlineLine, position: number, version: number) => Child} */
function valueChip(line, position, version) {
  const item = line.items[position];
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const direction = ["ArrowLeft", "ArrowRight"].indexOf(event.key);
    if (direction < 0 || !event.altKey) return;
    event.preventDefault();
    moveValue(line, position, direction, version).catch(complain);
  };
  const label = [
    valueName({ name: item.name, invalid: item.is_value && item.is_invalid }),
    item.expansions && element("small", {}, ` ${item.expansions}`),
  ];
  const isLinked =
    line.is_ordered && position > 0 && !item.is_invalid && !line.items[position - 1].is_invalid;
  const style = `chip ${item.is_invalid ? "invalid" : ""} ${item.is_value ? "" : "form"}`;
  return [
    isLinked && element("span", { class: "faint" }, "<"),
    button(label, () => editValue(line, position, version), {
      class: style,
      key: `${fullName(line)}[${item.name}]`,
      onkeydown,
    }),
  ];
}

/** @type {(line: OutlineLine) => HTMLElement} */
function valueAdder(line) {
  const label = `Add values to ${fullName(line)}`;
  const input = element("input", {
    class: "adder",
    placeholder: "+ value",
    "aria-label": label,
    title: VALUES_HINT,
    key: label,
    autocomplete: "off",
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const values = input.value;
    input.value = "";
    edit({ kind: "add_values", parameter: placeOf(line), values }).catch((error) => {
      input.value = values;
      complain(error);
    });
  };
  return element("form", { onsubmit }, input);
}

/** @type {(line: OutlineLine, open: () => void, content: Child, tools: Child) => HTMLElement} */
function row(line, open, content, tools) {
  const name = element(
    "div",
    { class: "name" },
    button(line.name, open, { class: "link", key: `Edit ${fullName(line)}` }),
    line.note && element("small", {}, line.note),
  );
  return element(
    "li",
    { class: "parameter-row" },
    name,
    element("div", { class: "chips" }, content),
    element("div", { class: "tools" }, tools),
  );
}

/** @type {(lines: OutlineLine[], position: number, move: (before: OutlineLine | null) => Edit, version: number, label?: string) => Child} */
export function lineTools(lines, position, move, version, label = fullName(lines[position])) {
  const movers = steps(lines, position).map((before, direction) =>
    iconButton(
      "↑↓"[direction],
      `Move ${label} ${["up", "down"][direction]}`,
      () => edit(move(before ?? null), version),
      before === undefined,
    ),
  );
  return [
    movers,
    iconButton("✕", `Delete ${label}`, () =>
      remove(label, { kind: "remove_line", line: lines[position].line }, version),
    ),
  ];
}

/** @type {(lines: OutlineLine[], version: number) => HTMLElement} */
function parameterList(lines, version) {
  const rows = lines.map((line, position) => {
    const tools = lineTools(
      lines,
      position,
      (before) => ({
        kind: "move_parameter",
        parameter: placeOf(line),
        before: before?.name ?? null,
      }),
      version,
    );
    return row(
      line,
      () => editParameter(line, version),
      [line.items.map((_, item) => valueChip(line, item, version)), valueAdder(line)],
      tools,
    );
  });
  return element("ul", { class: "rows" }, rows);
}

/** @type {(structure: string, lines: OutlineLine[], version: number) => HTMLElement} */
function structurePanel(structure, lines, version) {
  const rename = () =>
    openForm({
      title: `Structure ${structure}`,
      fields: [{ name: "name", label: "Name", value: structure }],
      submit: ({ name }) => edit({ kind: "rename_structure", structure, name }, version),
    });
  const tools = [
    button("Add a parameter", () => addParameter(structure), { key: `Add to ${structure}` }),
    button("Rename", rename, { key: `Rename ${structure}` }),
    iconButton("✕", `Delete structure ${structure}`, () =>
      remove(structure, { kind: "remove_structure", structure }, version),
    ),
  ];
  return panel(
    [element("span", { class: "faint" }, "Structure "), structure],
    tools,
    parameterList(lines, version),
  );
}

/** @type {(line: OutlineLine | null, version: number) => void} */
function editOutput(line, version) {
  const fields = [
    { name: "name", label: "Name", value: line?.name ?? "" },
    {
      name: "value",
      label: "Default",
      value: line?.default ?? "",
      hint: "A value, several with | between them, or arithmetic such as Qty * Price. Rules set other values.",
    },
    ...(line ? [{ name: "note", label: "Note", value: line.note }] : []),
  ];
  /** @type {(values: Record<string, string>) => Edit | (Edit | false)[]} */
  const edits = ({ name, value, note }) =>
    line
      ? [
          note !== line.note && { kind: "set_note", line: line.line, note },
          value !== line.default && { kind: "set_default", line: line.line, default: value },
          name !== line.name && { kind: "name_line", line: line.line, name },
        ]
      : { kind: "add_output", name, default: value };
  openForm({
    title: line ? `Output ${line.name}` : "Add an output",
    fields,
    verb: line ? "Save" : "Add",
    submit: (values) => edit(edits(values), version),
  });
}

/** @type {(lines: OutlineLine[], version: number) => HTMLElement} */
function outputPanel(lines, version) {
  const rows = lines.map((line, position) => {
    const tools = lineTools(
      lines,
      position,
      (before) => ({ kind: "move_line", line: line.line, before: before?.line ?? null }),
      version,
    );
    return row(
      line,
      () => editOutput(line, version),
      [element("span", { class: "faint" }, "by default"), element("code", {}, line.default)],
      tools,
    );
  });
  const content = rows.length
    ? element("ul", { class: "rows" }, rows)
    : element(
        "p",
        { class: "faint" },
        "An output is a result that each test should expect, such as a fee or a message.",
      );
  return panel(
    "Outputs",
    button("Add an output", () => editOutput(null, version), { key: "Add an output" }),
    content,
  );
}

/** @type {(state: State) => HTMLElement} */
const welcome = ({ model, version }) =>
  element(
    "div",
    { class: "empty" },
    element(
      "p",
      {},
      "A parameter is something that varies between tests, such as the browser. Add your own, or begin with an example.",
    ),
    element(
      "div",
      { class: "tools" },
      model.examples.map((example) =>
        button(example.replace(".tcsat", ""), () => act({ example }, version), { class: "chip" }),
      ),
    ),
  );

/** @returns {View} */
export function parametersView() {
  const node = element("div", {});
  let shown = -1;
  return {
    node,
    update(state) {
      const {
        version,
        model: { outline },
      } = state;
      if (shown === version) return;
      shown = version;
      const parametersOf = (/** @type {string | null} */ structure) =>
        outline.lines.filter((line) => line.kind === "parameter" && line.structure === structure);
      const structures = [
        ...new Set(
          outline.lines.flatMap((line) =>
            line.kind === "parameter" ? (line.structure ?? []) : [],
          ),
        ),
      ];
      const tools = [
        button("Add a parameter", () => addParameter(null), {
          class: "primary",
          key: "Add a parameter",
        }),
        button("Paste columns", pasteColumns, { key: "Paste columns" }),
        button("Add a structure", addStructure, { key: "Add a structure" }),
      ];
      redraw(
        node,
        panel(
          "Parameters",
          tools,
          outline.is_empty ? welcome(state) : parameterList(parametersOf(null), version),
        ),
        structures.map((structure) => structurePanel(structure, parametersOf(structure), version)),
        !outline.is_empty &&
          outputPanel(
            outline.lines.filter((line) => line.kind === "output"),
            version,
          ),
      );
    },
  };
}
