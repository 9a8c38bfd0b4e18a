// The rules as sentences, what the solver finds in them, and the ways to add one.

import { describingView } from "./assistant.js";
import { pickingView, typingView } from "./builder.js";
import { bulkView } from "./bulk.js";
import { openForm } from "./dialog.js";
import { element, refill } from "./dom.js";
import { lineTools } from "./parameters.js";
import { edit, store } from "./store.js";
import { button, livePreview, panel, redraw, switcher } from "./widgets.js";

/** @type {(line: OutlineLine, version: number) => void} */
function editLine(line, version) {
  const preview = livePreview();
  const hasName = ["rule", "alias"].includes(line.kind);
  const fields = [
    { name: "text", label: "Text", value: line.text, rows: 3 },
    ...(hasName
      ? [{ name: "name", label: "Name", value: line.name ?? "", suggestion: line.suggested_name }]
      : []),
    { name: "note", label: "Note", value: line.note },
  ];
  /** @type {(values: Record<string, string>) => Edit | false} */
  const change = ({ text }) => text !== line.text && { kind: "change_line", line: line.line, text };
  /** @type {(values: Record<string, string>) => Promise<void>} */
  const submit = (values) => {
    const { name, note } = values;
    return edit(
      [
        change(values),
        note !== line.note && { kind: "set_note", line: line.line, note },
        hasName && name !== (line.name ?? "") && { kind: "name_line", line: line.line, name },
      ],
      version,
    );
  };
  openForm({
    title: `Line ${line.line}`,
    fields,
    content: preview.node,
    submit,
    onInput: (values) => preview.show(change(values) || null, version, true),
  });
}

/**
 * Lists lines of the model. Each moves only among those of its own structure.
 * @type {(lines: OutlineLine[], version: number) => HTMLElement}
 */
export function lineList(lines, version) {
  const groups = Map.groupBy(lines, (line) => line.structure);
  const rows = lines.map((line) => {
    const siblings = groups.get(line.structure) ?? [];
    const tools = lineTools(
      siblings,
      siblings.indexOf(line),
      (before) => ({ kind: "move_line", line: line.line, before: before?.line ?? null }),
      version,
      line.name ?? line.text,
    );
    const words = [
      line.name && line.kind !== "alias" && element("strong", {}, `${line.name}: `),
      line.sentence ?? element("code", {}, line.text),
    ];
    const remarks = [line.structure !== null && `For each ${line.structure}.`, line.note]
      .filter(Boolean)
      .join(" ");
    const open = button(words, () => editLine(line, version), {
      class: "link plain",
      title: line.text,
      key: `Edit ${line.text}`,
    });
    return element(
      "li",
      { class: "line-row" },
      element("span", { class: "number" }, String(line.line)),
      element("div", {}, open, remarks && element("small", {}, remarks)),
      element("div", { class: "tools" }, tools),
    );
  });
  return element("ul", { class: "rows" }, rows);
}

/** @type {(topic: Topic) => HTMLElement} */
function topicBlock({ heading, count, is_fault, items }) {
  const item = (/** @type {TopicItem} */ { subjects, causes }) =>
    element(
      "li",
      {},
      subjects.map((subject) => element("code", {}, subject)),
      causes.map((cause) => element("code", { class: "cause" }, cause)),
    );
  const more =
    count > items.length && element("li", { class: "faint" }, `And ${count - items.length} more.`);
  return element(
    "details",
    { class: is_fault ? "topic fault" : "topic", open: is_fault || count < 4 },
    element("summary", {}, `${heading} (${count})`),
    element("ul", {}, items.map(item), more),
  );
}

/**
 * Shows one of several views, each of which keeps what was begun in it.
 * @type {(label: string, views: Record<string, View>) => View & { control: HTMLElement }}
 */
function oneOf(label, views) {
  let shown = Object.values(views)[0];
  const node = element("div", {}, shown.node);
  const control = switcher(label, Object.keys(views), (name) => {
    shown = views[name];
    refill(node, shown.node);
    store.onUpdate();
  });
  return { node, control, update: (state) => shown.update(state) };
}

/** @returns {View} */
function sentencesView() {
  const adding = oneOf("How to add a rule", {
    Pick: pickingView(),
    Describe: describingView(),
    Type: typingView(),
  });
  const lists = element("div", {});
  const findings = element("div", { "aria-live": "polite" });
  let version = -1;
  /** @type {Topic[] | null | undefined} */
  let topics;
  return {
    node: element(
      "div",
      {},
      panel("New rule", adding.control, adding.node),
      element("div", { class: "columns" }, lists, panel("What the solver finds", null, findings)),
    ),
    update(state) {
      const { outline } = state.model;
      adding.update(state);
      if (version !== state.version) {
        version = state.version;
        const rules = outline.lines.filter((line) => ["rule", "alias"].includes(line.kind));
        const assignments = outline.lines.filter((line) => line.kind === "assignment");
        const none = element(
          "p",
          { class: "faint" },
          "No rules yet, so every combination is possible.",
        );
        redraw(
          lists,
          panel("Rules and aliases", null, rules.length ? lineList(rules, version) : none),
          assignments.length > 0 &&
            panel(
              "Assignments",
              element("small", {}, "The last that applies wins."),
              lineList(assignments, version),
            ),
        );
        topics = undefined;
      }
      if (topics === store.topics) return;
      topics = store.topics;
      const waiting = outline.errors.length
        ? "It answers once the model can be read."
        : "Checking…";
      refill(
        findings,
        topics?.length
          ? topics.map(topicBlock)
          : element(
              "p",
              { class: "faint" },
              topics ? "Every value can be tested, and no rule is implied or redundant." : waiting,
            ),
      );
    },
  };
}

/** @returns {View & { showText: () => void }} */
export function rulesView() {
  const { node, control, update } = oneOf("View", { Sentences: sentencesView(), Text: bulkView() });
  return {
    node: element("div", {}, element("div", { class: "toolbar" }, control), node),
    update,
    showText: () => control.querySelectorAll("button")[1].click(),
  };
}
