// The state of each pair of values.

import { element, moveByArrows, refill, valueName } from "./dom.js";

const PAIR_STATES = {
  covered: { symbol: "●", words: "covered" },
  waiting: { symbol: "○", words: "not yet covered" },
  excluded: { symbol: "✕", words: "excluded by rules" },
  needless: { symbol: "–", words: "not required" },
};
const MOST_VALUES_AT_ONCE = 60;
const MOST_PARAMETERS_IN_OVERVIEW = 600;

// The states as tcsat worked them out. `pairs.rs` writes the codes. In a pair, `p` and `q` are
// parameters, and `a` and `b` their values.
class Pairs {
  /** @param {AnalysisData} data */
  constructor(data) {
    const { shown, base, zero, states } = data.pairs;
    this.data = data;
    this.starts = shown.reduce(
      (starts, count) => [...starts, starts[starts.length - 1] + count],
      [0],
    );
    this.codes = new Uint32Array((this.starts[shown.length] * (this.starts[shown.length] - 1)) / 2);
    let pair = 0;
    let place = 1;
    for (let offset = 0; offset < states.length; offset++) {
      const digit = states.charCodeAt(offset) - zero;
      this.codes[pair] += (digit % base) * place;
      place = digit < base ? 1 : place * base;
      if (digit < base) pair++;
    }
  }

  /** @param {Pair} pair */
  code([p, a, q, b]) {
    const later = Math.max(this.starts[p] + a, this.starts[q] + b);
    return this.codes[(later * (later - 1)) / 2 + Math.min(this.starts[p] + a, this.starts[q] + b)];
  }

  /**
   * @param {Pair} pair
   * @param {number} count of the first tests
   * @returns {keyof typeof PAIR_STATES}
   */
  state(pair, count) {
    const code = this.code(pair);
    if (code < 2) return code ? "waiting" : "needless";
    if (code % 2) return "excluded";
    return code / 2 <= count ? "covered" : "waiting";
  }

  /** @param {Pair} pair */
  name([p, a, q, b]) {
    const first = this.data.parameters[p];
    const second = this.data.parameters[q];
    return `${first.name} = ${valueName(first.values[a])} and ${second.name} = ${valueName(second.values[b])}`;
  }

  /**
   * A sentence, and any rules that it refers to.
   * @param {Pair} pair
   */
  describe(pair) {
    const name = this.name(pair);
    const code = this.code(pair);
    if (code < 2) return [`${name}: ${code ? "no test covers it" : "not required"}.`];
    if (code % 2 === 0)
      return [`${name}: first covered by test ${this.data.tests[code / 2 - 1].id}.`];
    const rules = this.data.pairs.reasons[(code - 5) / 2] ?? [];
    return rules.length
      ? [`${name}: excluded by`, ...rules]
      : [
          `${name}: excluded. This page has no room for so many reasons; tcsat explain gives this one.`,
        ];
  }
}

/**
 * `show` paints the pairs as some number of first tests leave them.
 * @type {(data: AnalysisData) => { node: HTMLElement, show: (count: number) => void }}
 */
export function pairMatrix(data) {
  const { shown } = data.pairs;
  const pairs = new Pairs(data);
  const all = shown.map((_, parameter) => parameter);
  /** @type {(parameter: number) => Choice[]} */
  const valuesOf = (parameter) =>
    Array.from({ length: shown[parameter] }, (_, value) => [parameter, value]);
  const isLast = (/** @type {Choice} */ [parameter, value]) =>
    value + 1 === data.parameters[parameter].values.length;
  const isWhole =
    data.parameters.reduce((sum, { values }) => sum + values.length, 0) <= MOST_VALUES_AT_ONCE;
  const picker = (/** @type {string} */ id) =>
    element(
      "select",
      { id, onchange: build },
      all.map((parameter) => element("option", {}, data.parameters[parameter].name)),
    );
  const rowPicker = picker("row-parameter");
  const columnPicker = picker("column-parameter");
  const table = element("table", {
    id: "matrix",
    "aria-label": "Pairs of values; the arrow keys move among them",
  });
  const detail = element(
    "aside",
    { id: "detail", "aria-live": "polite" },
    "Choose a cell to see which test covers it, or which rules exclude it.",
  );
  /** @type {{ button: HTMLElement, pair: Pair }[]} */
  let cells = [];
  let count = data.tests.length;

  /** @type {(row: Choice, column: Choice) => HTMLElement} */
  function cell([p, a], [q, b]) {
    const td = element("td", { class: isLast([q, b]) && "last-column" });
    if (isWhole ? q >= p : q === p) return td;
    const [sentence, ...rules] = pairs.describe([p, a, q, b]);
    const explain = () => {
      table.querySelector(".chosen")?.classList.remove("chosen");
      td.classList.add("chosen");
      refill(
        detail,
        sentence,
        element(
          "ul",
          {},
          rules.map((rule) => element("li", {}, rule)),
        ),
      );
    };
    const button = td.appendChild(
      element("button", {
        title: [sentence, ...rules].join("\n"),
        onclick: explain,
        onfocus: explain,
      }),
    );
    cells.push({ button, pair: [p, a, q, b] });
    return td;
  }

  function build() {
    const [rows, columns] = isWhole
      ? [all.slice(1), all.slice(0, -1)]
      : [[rowPicker.selectedIndex], [columnPicker.selectedIndex]];
    const across = columns.flatMap(valuesOf);
    const label = (/** @type {string} */ text) => element("span", { title: text }, text);
    const valueLabel = (/** @type {Choice} */ [parameter, value]) =>
      label(valueName(data.parameters[parameter].values[value]));
    const parameterHeadings = columns.map((q) =>
      element(
        "th",
        { class: "parameter last-column", colspan: shown[q] },
        label(data.parameters[q].name),
      ),
    );
    const valueHeadings = across.map((value) =>
      element("th", { class: isLast(value) && "last-column" }, valueLabel(value)),
    );
    const head = element(
      "thead",
      {},
      element("tr", {}, element("th", { colspan: 2, rowspan: 2 }), parameterHeadings),
      element("tr", {}, valueHeadings),
    );
    cells = [];
    const body = rows.flatMap(valuesOf).map(([p, a]) =>
      element(
        "tr",
        { class: isLast([p, a]) && "last-row" },
        a === 0 &&
          element("th", { class: "parameter", rowspan: shown[p] }, label(data.parameters[p].name)),
        element("th", { class: "value" }, valueLabel([p, a])),
        across.map((other) => cell([p, a], other)),
      ),
    );
    const isCut = [...rows, ...columns].some(
      (parameter) => data.parameters[parameter].values.length > shown[parameter],
    );
    const limits = [
      isCut ? "Only the first values are shown." : "",
      shown.length < data.parameters.length
        ? `Only the first ${shown.length} parameters are here.`
        : "",
    ];
    refill(
      table,
      limits.some(Boolean) && element("caption", {}, limits.join(" ")),
      head,
      element("tbody", {}, body),
    );
    moveByArrows(table, "tr");
    paint();
  }

  function paint() {
    for (const { button, pair } of cells) {
      const state = pairs.state(pair, count);
      button.className = state;
      button.textContent = PAIR_STATES[state].symbol;
      button.setAttribute("aria-label", `${pairs.name(pair)}: ${PAIR_STATES[state].words}`);
    }
  }

  /** @type {(p: number, q: number) => void} */
  function choose(p, q) {
    rowPicker.selectedIndex = p;
    columnPicker.selectedIndex = q;
    build();
  }

  const legend = Object.entries(PAIR_STATES).map(([state, { symbol, words }]) =>
    element("span", {}, element("b", { class: state }, symbol), words),
  );
  const overview =
    isWhole || shown.length > MOST_PARAMETERS_IN_OVERVIEW ? null : pairOverview(pairs, choose);
  choose(1, 0);
  return {
    node: element(
      "div",
      {},
      element("p", { id: "legend" }, legend),
      element(
        "div",
        { id: "picker", class: "controls", hidden: isWhole },
        element("label", {}, "Rows ", rowPicker),
        element("label", {}, "Columns ", columnPicker),
      ),
      element(
        "div",
        { class: "beside" },
        overview?.node,
        element("div", { class: "scroll" }, table),
      ),
      detail,
    ),
    show(newCount) {
      count = newCount;
      paint();
      overview?.show(count);
    },
  };
}

/** @type {(pairs: Pairs, choose: (p: number, q: number) => void) => { node: HTMLElement, show: (count: number) => void }} */
function pairOverview(pairs, choose) {
  const { shown } = pairs.data.pairs;
  const size = shown.length;
  const canvas = element("canvas", {
    id: "overview",
    width: size,
    height: size,
    role: "img",
    "aria-label": "Pairs not yet covered, by parameter",
  });
  /** @type {(event: MouseEvent) => number[]} */
  const parametersAt = ({ offsetX, offsetY }) =>
    [offsetY / canvas.clientHeight, offsetX / canvas.clientWidth].map((share) =>
      Math.max(0, Math.min(size - 1, Math.floor(share * size))),
    );
  canvas.onclick = (event) => {
    const [row, column] = parametersAt(event);
    choose(row, column);
  };
  canvas.onmousemove = (event) => {
    const names = parametersAt(event).map((parameter) => pairs.data.parameters[parameter].name);
    canvas.title = names.join(" × ");
  };

  /** @type {(state: string, p: number, q: number, count: number) => number} */
  function share(state, p, q, count) {
    let found = 0;
    for (let a = 0; a < shown[p]; a++)
      for (let b = 0; b < shown[q]; b++)
        found += Number(pairs.state([p, a, q, b], count) === state);
    return found / (shown[p] * shown[q]);
  }

  /** @param {number} count */
  function show(count) {
    const image = new ImageData(size, size);
    /** @type {(row: number, column: number, colour: number[]) => void} */
    const set = (row, column, colour) => image.data.set(colour, 4 * (row * size + column));
    for (let p = 0; p < size; p++) {
      set(p, p, [140, 149, 159, 255]);
      for (let q = 0; q < p; q++) {
        const waiting = share("waiting", p, q, count);
        set(
          p,
          q,
          waiting
            ? [235 - 130 * waiting, 170 - 130 * waiting, 80 - 80 * waiting, 255]
            : [70, 145, 230, 60],
        );
        set(q, p, [190, 70, 60, share("excluded", p, q, count) ? 255 : 0]);
      }
    }
    canvas.getContext("2d")?.putImageData(image, 0, 0);
  }

  const caption =
    "One square for each two parameters; click one to open it. Below the diagonal, darker brown means more pairs not yet covered. Above it, a red mark means that rules exclude some.";
  return {
    node: element("figure", { id: "overview-figure" }, canvas, element("figcaption", {}, caption)),
    show,
  };
}
