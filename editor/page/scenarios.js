// The suite, and all that decides what it covers.

import { openForm } from "./dialog.js";
import { element, refill } from "./dom.js";
import { picker } from "./picker.js";
import { lineList } from "./rules.js";
import { ask, faultsOf, request } from "./server.js";
import { act, edit, send } from "./store.js";
import { suiteTable } from "./suite.js";
import { button, complain, faultList, livePreview, panel, redraw } from "./widgets.js";

const HIGHEST_STRENGTH = 6;
/** Each with its label and the ending of its file. */
const SUITE_FORMATS = {
  csv: ["CSV", "csv"], tsv: ["TSV", "tsv"], xlsx: ["Excel", "xlsx"], plan: ["Plan for manual testers", "plan.xlsx"], json: ["JSON", "json"], jsonl: ["JSON Lines", "jsonl"],
  markdown: ["Markdown", "md"], gherkin: ["Gherkin", "feature"], "github-matrix": ["GitHub Actions matrix", "matrix.json"], table: ["Aligned text", "txt"], report: ["HTML report", "html"],
};
const MODEL_FORMATS = { json: ["JSON", "model.json"], xlsx: ["Excel", "model.xlsx"], pict: ["PICT", "pict"], acts: ["ACTS", "acts"], casa: ["CASA", "model", "constraints"], dimacs: ["DIMACS", "dimacs"] };

/** @type {(state: State, choice: string) => Promise<void>} */
async function download({ version, model }, choice) {
  const [subject, format] = choice.split(" ");
  /** @type {Record<string, string[]>} */
  const formats = subject === "suite" ? SUITE_FORMATS : MODEL_FORMATS;
  for (const [part, ending] of formats[format].slice(1).entries()) {
    const href = URL.createObjectURL(await (await request(`export_${subject}`, version, { format, part })).blob());
    element("a", { href, download: model.name.replace(/tcsat$/i, ending) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }
}

/** @type {(label: string, subject: string, formats: Record<string, string[]>) => HTMLElement} */
const formatGroup = (label, subject, formats) => element("optgroup", { label }, Object.entries(formats).map(([format, [name]]) => element("option", { value: `${subject} ${format}` }, name)));

/** @param {State} state */
function addForced({ version, model }) {
  const preview = livePreview();
  const line = (/** @type {string | null} */ name) => ({ kind: "add_choice", choice: { form: "force", first: values.chosen() }, name });
  const values = picker("Values that some test must have together", false, () => preview.show(values.chosen().length ? line(null) : null, version));
  values.show(model.outline.columns);
  openForm({ title: "Force an interaction", fields: [{ name: "name", label: "Name" }], content: [values.node, preview.node], verb: "Add", submit: ({ name }) => edit(line(name), version) });
}

/** @param {State} state */
function addGroup({ version, model }) {
  const parameters = picker("Parameters", true, () => {});
  parameters.show(model.outline.columns);
  const strength = element("select", {}, Array.from({ length: HIGHEST_STRENGTH + 1 }, (_, own) => element("option", { selected: own === model.outline.strength + 1 }, String(own))));
  const field = element("div", { class: "field" }, element("label", {}, "Strength", strength), element("small", {}, "A higher one adds combinations among these parameters, and a lower one asks less of them."));
  const choice = () => ({ form: "strength", strength: Number(strength.value), parameters: parameters.chosen().map(([parameter]) => parameter) });
  openForm({ title: "Mix strengths", content: [field, parameters.node], verb: "Add", submit: () => edit({ kind: "add_choice", choice: choice(), name: null }, version) });
}

/** @type {(state: State) => HTMLElement} */
function coverPanel(state) {
  const { version, model: { outline } } = state;
  const strengths = Array.from({ length: Math.max(outline.strength, Math.min(HIGHEST_STRENGTH, outline.columns.length)) }, (_, position) => position + 1);
  const options = strengths.map((own) => element("option", { value: own, selected: own === outline.strength }, `${own} (${["values", "pairs", "triples"][own - 1] ?? `${own}-way`})`));
  /** @type {HTMLSelectElement} */
  const strength = element("select", { key: "Strength", onchange: () => edit({ kind: "set_strength", strength: Number(strength.value) }).catch(complain) }, options);
  const tools = [element("label", {}, "Strength ", strength), button("Mix strengths", () => addGroup(state), { key: "Mix" }), button("Force an interaction", () => addForced(state), { key: "Force" })];
  const lines = outline.lines.filter((line) => ["group", "force", "cover"].includes(line.kind));
  return panel("What to cover", tools, lines.length > 0 && lineList(lines, version));
}

/**
 * Asks for each new suite once, and passes on only the latest.
 * @template Data
 * @param {boolean} with_analysis
 * @param {(suite: Suite<Data>) => void} show
 * @returns {{ status: HTMLElement, holder: HTMLElement, update: (state: State) => void }}
 */
export function suiteFollower(with_analysis, show) {
  const [status, holder] = [element("div", { "aria-live": "polite" }), element("div", { class: "result" })];
  /** @type {number | null} */
  let asked = null;
  let said = "";
  return {
    status,
    holder,
    update({ version, search, model }) {
      const trouble = model.outline.errors.length ? "There is a suite once the model can be read." : (search.failure ?? "");
      if (trouble !== said) refill(status, trouble && element("pre", { class: "fault" }, trouble));
      said = trouble;
      holder.hidden = Boolean(trouble) && search.suite === null;
      if (search.suite === asked) return;
      const own = (asked = search.suite);
      holder.setAttribute("aria-busy", "true");
      if (own === null) return;
      /** @type {Promise<Suite<Data>>} */ (ask("suite", version, { with_analysis })).then(
        (suite) => own === asked && (show(suite), holder.setAttribute("aria-busy", "false")),
        (error) => own === asked && !error.isStale && ((said = "?"), refill(holder, faultList(faultsOf(error)))),
      );
    },
  };
}

/** @returns {View} */
export function scenariosView() {
  /** @type {State} */
  let state;
  let version = -1;
  const [cover, renames, notes, table] = [element("div", {}), element("div", {}), element("div", { class: "notes" }), suiteTable()];
  const follower = suiteFollower(false, (/** @type {Suite<SuiteData>} */ suite) => {
    const changes = suite.changes.length > 0 && element("details", { class: "topic", open: true }, element("summary", {}, "What the changes did to the frozen tests"), element("pre", {}, suite.changes.join("\n")));
    const remarks = suite.notes.slice(0, -1).filter((note) => !note.startsWith("size: "));
    refill(notes, element("p", { class: "sentence" }, suite.notes.at(-1)), remarks.map((note) => element("small", {}, note)), changes);
    table.show(suite.data);
    if (!table.node.isConnected) refill(follower.holder, notes, table.node);
  });
  const search = (/** @type {boolean} */ is_optimised) => () => send("search", { is_optimised });
  const progress = element("span", { class: "progress", role: "status" });
  const stop = button("Stop", () => send("stop"));
  const [freeze, unfreeze] = [button("Freeze", () => act("freeze", state.version), { title: "Keep these tests through later changes" }), button("Unfreeze", () => act("unfreeze", state.version))];
  const format = element("select", { "aria-label": "Format to export" }, formatGroup("Suite", "suite", SUITE_FORMATS), formatGroup("Model", "model", MODEL_FORMATS));
  const tools = [
    element("div", { class: "tools" }, progress, stop, button("Standard search", search(false)), button("Optimise", search(true), { title: "Search about 50 times as long" })),
    element("div", { class: "tools" }, freeze, unfreeze),
    element("div", { class: "tools" }, format, button("Export", () => download(state, format.value))),
  ];
  return {
    node: element("div", {}, cover, panel("Suite", tools, follower.status, renames, follower.holder)),
    update(newState) {
      state = newState;
      follower.update(state);
      if (progress.textContent !== (state.search.progress ?? "")) progress.textContent = state.search.progress;
      [stop.hidden, unfreeze.hidden, freeze.disabled] = [!state.search.progress, !state.model.frozen, state.search.suite === null];
      freeze.textContent = state.model.frozen ? "Freeze again" : "Freeze";
      if (version === state.version) return;
      version = state.version;
      redraw(cover, coverPanel(state));
      const question = (/** @type {Model["likely_renames"][number]} */ { sentence, rename }) =>
        element("div", { class: "fault" }, element("strong", {}, sentence), button("Rename it in the frozen tests", () => act({ rename_frozen: rename }, version)));
      refill(renames, state.model.likely_renames.map(question));
    },
  };
}
