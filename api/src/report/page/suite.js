// The table of tests, and the figures that sum it up.

import { counted, element, refill, valueName } from "./dom.js";

const MOST_CELLS_AT_ONCE = 20000;
/** @type {Record<string, string>} */
export const VERDICT_SYMBOLS = {
  passed: "✓",
  discrepancy: "✗",
  undefined: "?",
  modified: "≈",
  blocked: "⊘",
  "not run": "○",
  outdated: "↻",
};

/** @type {(test: PageTest) => string} */
export const verdictText = ({ verdict }) =>
  verdict ? `${VERDICT_SYMBOLS[verdict]} ${verdict}` : "";

/** @type {(data: SuiteData) => HTMLElement} */
export function summaryTiles(data) {
  /** @type {(headline: string, words: Child, share?: number) => HTMLElement} */
  const tile = (headline, words, share) =>
    element(
      "div",
      { class: "tile" },
      element("strong", {}, headline),
      words,
      share !== undefined && element("progress", { value: share, "aria-hidden": "true" }),
    );
  const size = data.tests.length;
  const faulty = data.tests.filter((test) => test.faults.length).length;
  const wrong = data.tests.flatMap((test) => test.wrongOutputs).filter(Boolean).length;
  const isMinimal = data.complete && !faulty && size === data.lowerBound;
  const bound = isMinimal
    ? "Proved minimal: no complete suite is smaller."
    : `A complete suite needs at least ${data.lowerBound.toLocaleString("en")}.`;
  const unmet = data.unmetForced.map((name) => ` No test meets ${name}.`).join("");
  const missing = data.missing ? ` Missing: ${counted(data.missing, "combination")}.` : "";
  return element(
    "section",
    { id: "summary", "aria-label": "Summary" },
    tile(counted(size, "test"), bound, data.lowerBound / Math.max(size, 1)),
    tile(
      data.complete ? "✓ Complete" : "✗ Incomplete",
      [data.coverage.map((line) => element("div", {}, line)), missing + unmet],
      data.share,
    ),
    wrong > 0 &&
      tile(`✗ ${counted(wrong, "wrong output")}`, "The suite expects what the model does not."),
    faulty > 0 && tile(`✗ ${counted(faulty, "test")} not valid`, "Such a test covers nothing."),
    tile(counted(data.parameters.length, "parameter"), `Strength ${data.strength}.`),
  );
}

/**
 * `Parameter[a, b]` and `Parameter=a` ask for those very values; other text may be anywhere in the row.
 * @type {(columns: SuiteColumn[], term: string) => (test: PageTest) => boolean}
 */
function matcher(columns, term) {
  const unquoted = (/** @type {string} */ text) =>
    text
      .trim()
      .replace(/^"(.*)"$/, "$1")
      .replace(/^~/, "");
  const [, name = "", list, value] = /^(.*?)\s*(?:\[(.*)\]|=(.*))$/.exec(term) ?? [];
  const column = columns.find((candidate) =>
    [unquoted(name), `${unquoted(name)} (expected)`].includes(candidate.name.toLowerCase()),
  );
  if (!column)
    return (test) => columns.some((candidate) => candidate.text(test).toLowerCase().includes(term));
  const wanted = (list === undefined ? [value] : [list, ...list.split(",")]).map(unquoted);
  return (test) =>
    [column.text(test), column.value?.(test)].some(
      (text) => typeof text === "string" && wanted.includes(unquoted(text.toLowerCase())),
    );
}

const collator = new Intl.Collator("en", { numeric: true });

/** @type {(a: string, b: string) => number} */
function compareCells(a, b) {
  const difference = parseFloat(a) - parseFloat(b);
  return Number.isNaN(Number(a) + Number(b) + difference) ? collator.compare(a, b) : difference;
}

/**
 * The filters and the order stay when it is shown another suite.
 * @returns {{ node: HTMLElement, show: (data: SuiteData) => void }}
 */
export function suiteTable() {
  /** @type {{ tests: PageTest[], columns: SuiteColumn[], sorted: string | null, direction: number, pages: number }} */
  const state = { tests: [], columns: [], sorted: null, direction: 1, pages: 1 };
  const testFilter = element("input", {
    id: "test-filter",
    type: "search",
    placeholder: "text, or Parameter[value]; …",
    oninput: draw,
  });
  const columnFilter = element("input", {
    id: "column-filter",
    type: "search",
    placeholder: "text; …",
    oninput: draw,
  });
  const count = element("output", { id: "suite-count" });
  const table = element("table", { id: "suite-table" });
  const more = element(
    "button",
    {
      id: "more-tests",
      onclick: () => {
        state.pages++;
        draw();
      },
    },
    "Show more tests",
  );
  const terms = (/** @type {HTMLInputElement} */ input) =>
    input.value
      .toLowerCase()
      .split(/;|(?<=\])\s+and\s/)
      .map((term) => term.trim())
      .filter(Boolean);

  /** @type {(column: SuiteColumn) => HTMLElement} */
  function heading({ name }) {
    const isSorted = name === state.sorted;
    const sort = () => {
      state.direction = isSorted ? -state.direction : 1;
      state.sorted = name;
      draw();
      /** @type {HTMLElement | null} */ (table.querySelector("[aria-sort] button"))?.focus({
        preventScroll: true,
      });
    };
    const button = element(
      "button",
      { title: "Sort", onclick: sort },
      name,
      isSorted && (state.direction > 0 ? " ▲" : " ▼"),
    );
    return element(
      "th",
      { scope: "col", "aria-sort": isSorted && (state.direction > 0 ? "ascending" : "descending") },
      button,
    );
  }

  function draw() {
    const names = terms(columnFilter);
    const shown = state.columns.filter(
      (column) =>
        column.stays ||
        !names.length ||
        names.some((name) => column.name.toLowerCase().includes(name)),
    );
    const matchers = terms(testFilter).map((term) => matcher(state.columns, term));
    const tests = state.tests.filter((test) => matchers.every((matches) => matches(test)));
    const sorted = state.columns.find((column) => column.name === state.sorted);
    if (sorted)
      tests.sort((a, b) => state.direction * compareCells(sorted.text(a), sorted.text(b)));
    const listed = tests.slice(
      0,
      state.pages * Math.min(500, Math.ceil(MOST_CELLS_AT_ONCE / shown.length)),
    );
    const rows = listed.map((test) =>
      element(
        "tr",
        {},
        shown.map((column) => element("td", { class: column.style?.(test) }, column.text(test))),
      ),
    );
    refill(
      table,
      element("thead", {}, element("tr", {}, shown.map(heading))),
      element("tbody", {}, rows),
    );
    count.textContent = `${tests.length.toLocaleString("en")} of ${counted(state.tests.length, "test")}`;
    more.hidden = listed.length === tests.length;
  }

  const controls = element(
    "div",
    { class: "controls" },
    element("label", {}, "Tests with ", testFilter),
    element("label", {}, "Columns named ", columnFilter),
    count,
  );
  return {
    node: element(
      "div",
      {},
      controls,
      element("div", { class: "scroll" }, table),
      element("p", {}, more),
    ),
    show(data) {
      state.tests = data.tests;
      state.columns = suiteColumns(data);
      draw();
    },
  };
}

/** @type {(data: SuiteData) => SuiteColumn[]} */
function suiteColumns(data) {
  /** @type {SuiteColumn[]} */
  const notes = [
    {
      name: "Marks",
      text: (test) =>
        [test.frozen ? ["❄ frozen"] : [], test.forced.map((name) => `★ forced: ${name}`)]
          .flat()
          .join("\n"),
    },
    {
      name: "Verdict",
      text: verdictText,
      value: (test) => test.verdict,
      style: (test) => test.verdict,
    },
    {
      name: "Not valid",
      text: (test) => test.faults.join("\n"),
      style: (test) => (test.faults.length ? "faulty" : null),
    },
    {
      name: "Wrong outputs",
      text: (test) => test.wrongOutputs.filter(Boolean).join("\n"),
      style: (test) => (test.wrongOutputs.some(Boolean) ? "faulty" : null),
    },
  ];
  /** @type {SuiteColumn[]} */
  const parameters = data.parameters.map(({ name, values }, parameter) => {
    const held = (/** @type {PageTest} */ test) => values[test.cells[parameter] ?? -1];
    const value = (/** @type {PageTest} */ test) =>
      held(test) ? valueName(held(test)) : "skipped";
    return {
      name,
      value,
      text: (test) => test.texts[parameter] ?? value(test),
      style(test) {
        if (!held(test)) return "skipped";
        return held(test).invalid ? "invalid" : null;
      },
    };
  });
  /** @type {SuiteColumn[]} */
  const outputs = data.outputs.map((name, output) => ({
    name: `${name} (expected)`,
    text: (test) => test.expected[output],
    style: (test) => (test.wrongOutputs[output] ? "faulty" : null),
  }));
  const used = notes
    .filter((column) => data.tests.some(column.text))
    .map((column) => ({ ...column, stays: true }));
  return [
    { name: "Test", text: (test) => test.id, stays: true },
    ...used,
    ...parameters,
    ...outputs,
  ];
}
