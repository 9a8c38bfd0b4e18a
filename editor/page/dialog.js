// Forms that open over the page.

import { element, refill } from "./dom.js";
import { ask, faultsOf } from "./server.js";
import { edit } from "./store.js";
import { button, faultList } from "./widgets.js";

/** @type {(field: Field) => { node: HTMLElement, input: HTMLInputElement | HTMLTextAreaElement }} */
function fieldOf({ name, label, value = "", hint, rows, suggestion }) {
  const hintNode = hint && element("small", {}, hint);
  if (typeof value === "boolean") {
    const input = element("input", { name, type: "checkbox", checked: value });
    return {
      input,
      node: element(
        "div",
        { class: "field" },
        element("label", { class: "check" }, input, label),
        hintNode,
      ),
    };
  }
  const input = rows
    ? element("textarea", { name, rows, spellcheck: "false" })
    : element("input", { name, autocomplete: "off" });
  input.value = value;
  const offer =
    suggestion &&
    button(`Use “${suggestion}”`, () => (input.value = suggestion), { class: "link" });
  return {
    input,
    node: element("div", { class: "field" }, element("label", {}, label, input), hintNode, offer),
  };
}

/**
 * A ticked box is "on", and another "".
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 */
function textOf(input) {
  if (input instanceof HTMLInputElement && input.type === "checkbox")
    return input.checked ? "on" : "";
  return input.value;
}

/**
 * Opens a form, which stays open with the reasons while `submit` is refused.
 * @param {object} form
 * @param {string} form.title
 * @param {Field[]} [form.fields]
 * @param {Child} [form.content]
 * @param {string} [form.verb]
 * @param {(values: Record<string, string>) => Promise<unknown>} form.submit
 * @param {(values: Record<string, string>) => void} [form.onInput]
 * @param {[string, () => unknown][]} [form.others] further buttons, which close it first
 */
export function openForm({
  title,
  fields = [],
  content,
  verb = "Save",
  submit,
  onInput,
  others = [],
}) {
  const parts = fields.map(fieldOf);
  const values = () => Object.fromEntries(parts.map(({ input }) => [input.name, textOf(input)]));
  const faults = element("div", { role: "alert" });
  const openerKey = document.activeElement?.getAttribute("key");
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit(values()).then(
      () => dialog.close(),
      (error) => refill(faults, faultList(faultsOf(error))),
    );
  };
  const onclose = () => {
    dialog.remove();
    // Its opener may have been drawn again meanwhile.
    const opener = [...document.querySelectorAll("[key]")].find(
      (node) => node.getAttribute("key") === openerKey,
    );
    if (opener instanceof HTMLElement && !document.querySelector("dialog")) opener.focus();
  };
  const buttons = element(
    "div",
    { class: "buttons" },
    others.map(([label, action]) =>
      button(
        label,
        () => {
          dialog.close();
          return action();
        },
        { class: label === "Delete" && "danger" },
      ),
    ),
    element("span", { class: "gap" }),
    button("Cancel", () => dialog.close()),
    element("button", { class: verb === "Delete" ? "primary danger" : "primary" }, verb),
  );
  const form = element(
    "form",
    { onsubmit, oninput: () => onInput?.(values()) },
    element("h2", {}, title),
    parts.map(({ node }) => node),
    content,
    faults,
    buttons,
  );
  /** @type {HTMLDialogElement} */
  const dialog = element("dialog", { "aria-label": title, onclose }, form);
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * Deletes something. Where more than its own line would change, that is shown first.
 * @type {(what: string, removal: Edit, version: number) => Promise<void>}
 */
export async function remove(what, removal, version) {
  /** @type {Preview} */
  const { removed, added } = await ask("preview", version, { edit: removal, with_effects: false });
  if (removed.length < 2) return edit(removal, version);
  /** @type {(heading: string, lines: string[], style: string) => Child} */
  const list = (heading, lines, style) =>
    lines.length > 0 && [
      element("h4", {}, heading),
      element(
        "div",
        { class: `lines ${style}` },
        lines.map((line) => element("code", {}, line)),
      ),
    ];
  const content = [
    list("These lines go", removed, "removed"),
    list("These take their place", added, "added"),
  ];
  openForm({
    title: `Delete ${what}?`,
    content,
    verb: "Delete",
    submit: () => edit(removal, version),
  });
}
