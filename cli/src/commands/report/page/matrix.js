const PAIR_STATES = {
  covered: { symbol: "●", words: "covered" },
  waiting: { symbol: "○", words: "not yet covered" },
  excluded: { symbol: "✕", words: "excluded by rules" },
  needless: { symbol: "–", words: "not required" },
};

// What is known of the pairs of any two parameters, worked out on first need.
class Pairs {
  constructor() {
    this.blocks = new Map();
    this.reasons = new Map();
    this.constrained = new Set();
    for (const [reason, ...tuple] of data.exclusions.tuples) {
      this.reasons.set(tuple.join(), data.exclusions.reasons[reason]);
      this.constrained.add(tuple.filter((_, at) => at % 2 === 0).join());
    }
    const isInvalid = (value, parameter) => value !== null && data.parameters[parameter].values[value].invalid;
    this.invalidParameters = data.tests.map((test) => test.cells.findIndex(isInvalid));
  }

  // For each pair of values, the first test that covers it, from 1; or 0.
  block(p, q) {
    const key = p * data.parameters.length + q;
    if (this.blocks.has(key)) return this.blocks.get(key);
    const width = data.parameters[q].values.length;
    const firsts = new Uint32Array(data.parameters[p].values.length * width);
    // Beside an invalid value, a pair counts only if a complete suite has it nowhere else.
    for (const takesAny of data.complete ? [false, true] : [false]) {
      data.tests.forEach(({ cells, faults }, position) => {
        const counts = takesAny || [-1, p, q].includes(this.invalidParameters[position]);
        if (counts && !faults.length && cells[p] !== null && cells[q] !== null) firsts[cells[p] * width + cells[q]] ||= position + 1;
      });
    }
    this.blocks.set(key, firsts);
    return firsts;
  }

  hasExclusions(p, q) {
    return [`${p}`, `${q}`, `${Math.min(p, q)},${Math.max(p, q)}`].some((key) => this.constrained.has(key));
  }

  reason(p, a, q, b) {
    const isInvalid = (parameter, value) => data.parameters[parameter].values[value].invalid;
    if (isInvalid(p, a) && isInvalid(q, b)) return ["(a test holds at most one invalid value)"];
    if (!this.hasExclusions(p, q)) return undefined;
    const keys = [[p, a], [q, b], p < q ? [p, a, q, b] : [q, b, p, a]];
    return keys.map((key) => this.reasons.get(key.join())).find(Boolean);
  }

  firstTest(p, a, q, b) {
    return this.block(p, q)[a * data.parameters[q].values.length + b];
  }

  state(p, a, q, b, count) {
    const first = this.firstTest(p, a, q, b);
    if (first) return first <= count ? "covered" : "waiting";
    if (this.reason(p, a, q, b)) return "excluded";
    return data.complete ? "needless" : "waiting";
  }

  // A sentence, and any rules that it refers to.
  describe(p, a, q, b) {
    const pair = `${data.parameters[p].name} = ${valueName(p, a)} and ${data.parameters[q].name} = ${valueName(q, b)}`;
    const [first, rules] = [this.firstTest(p, a, q, b), this.reason(p, a, q, b)];
    if (first) return [`${pair}: first covered by test ${data.tests[first - 1].id}.`];
    if (rules?.length) return [`${pair}: excluded by`, ...rules];
    if (rules) return [`${pair}: excluded. This page has no room for so many reasons; tcsat explain gives this one.`];
    return [`${pair}: ${data.complete ? "not required" : "no test covers it"}.`];
  }
}

// Returns a function that shows the pairs as some number of first tests leave them.
function showMatrix() {
  const MOST_VALUES_AT_ONCE = 60;
  const MOST_VALUES_SHOWN = 150;
  const pairs = new Pairs();
  const all = data.parameters.map((_, parameter) => parameter);
  const valuesOf = (parameter) => data.parameters[parameter].values.slice(0, MOST_VALUES_SHOWN).map((_, value) => [parameter, value]);
  const isLast = ([parameter, value]) => value + 1 === data.parameters[parameter].values.length;
  const isWhole = data.parameters.reduce((sum, { values }) => sum + values.length, 0) <= MOST_VALUES_AT_ONCE;
  const [rowPicker, columnPicker] = [byId("row-parameter"), byId("column-parameter")];
  let cells = [];
  let count = data.tests.length;

  function cell([p, a], [q, b]) {
    const td = element("td", { class: isLast([q, b]) ? "last-column" : "" });
    if (isWhole ? q >= p : q === p) return td;
    const [sentence, ...rules] = pairs.describe(p, a, q, b);
    const button = td.appendChild(element("button", { title: [sentence, ...rules].join("\n") }));
    button.onclick = button.onfocus = () => {
      document.querySelector(".chosen")?.classList.remove("chosen");
      td.classList.add("chosen");
      byId("detail").replaceChildren(sentence, element("ul", {}, rules.map((rule) => element("li", {}, rule))));
    };
    cells.push({ button, pair: [p, a, q, b] });
    return td;
  }

  function build() {
    const [rows, columns] = isWhole ? [all.slice(1), all.slice(0, -1)] : [[rowPicker.selectedIndex], [columnPicker.selectedIndex]];
    const name = (parameter) => data.parameters[parameter].name;
    const across = columns.flatMap(valuesOf);
    const upright = (text) => element("span", { title: text }, text);
    const parameterHeading = (q) => element("th", { class: "parameter last-column", colspan: valuesOf(q).length }, upright(name(q)));
    const valueHeading = (value) => element("th", { class: isLast(value) ? "last-column" : "" }, upright(valueName(...value)));
    const head = element(
      "thead",
      {},
      element("tr", {}, element("th", { colspan: 2, rowspan: 2 }), columns.map(parameterHeading)),
      element("tr", {}, across.map(valueHeading)),
    );
    cells = [];
    const row = ([p, a]) => element(
      "tr",
      { class: isLast([p, a]) ? "last-row" : "" },
      a === 0 ? element("th", { class: "parameter", rowspan: valuesOf(p).length }, name(p)) : [],
      element("th", {}, valueName(p, a)),
      across.map((other) => cell([p, a], other)),
    );
    const isCut = [...rows, ...columns].some((parameter) => data.parameters[parameter].values.length > MOST_VALUES_SHOWN);
    const caption = isCut ? element("caption", {}, `Only the first ${MOST_VALUES_SHOWN} values are shown.`) : "";
    byId("matrix").replaceChildren(caption, head, element("tbody", {}, rows.flatMap(valuesOf).map(row)));
    paint();
  }

  function paint() {
    for (const { button, pair } of cells) {
      button.className = pairs.state(...pair, count);
      button.textContent = PAIR_STATES[button.className].symbol;
    }
  }

  function choose(p, q) {
    [rowPicker.selectedIndex, columnPicker.selectedIndex] = [p, q];
    build();
  }

  byId("legend").append(...Object.entries(PAIR_STATES).map(([state, { symbol, words }]) => element("span", {}, element("b", { class: state }, symbol), words)));
  byId("picker").hidden = isWhole;
  for (const picker of [rowPicker, columnPicker]) {
    fill(picker, {}, data.parameters.map(({ name }) => element("option", {}, name))).onchange = build;
  }
  const paintOverview = isWhole ? null : showOverview(pairs, choose);
  choose(1, 0);
  return (newCount) => {
    count = newCount;
    paint();
    paintOverview?.(count);
  };
}

function showOverview(pairs, choose) {
  const MOST_PAIRS = 5e6;
  const MOST_CELLS_READ = 5e8;
  const size = data.parameters.length;
  const values = data.parameters.reduce((sum, { values }) => sum + values.length, 0);
  if (size > 600 || (values * values) / 2 > MOST_PAIRS || size * size * data.tests.length > MOST_CELLS_READ) return null;

  const canvas = byId("overview");
  byId("overview-figure").hidden = false;
  canvas.width = canvas.height = size;
  const at = ({ offsetX, offsetY }) => [offsetY / canvas.clientHeight, offsetX / canvas.clientWidth].map((share) => Math.max(0, Math.min(size - 1, Math.floor(share * size))));
  canvas.onclick = (event) => choose(...at(event));
  canvas.onmousemove = (event) => (canvas.title = at(event).map((parameter) => data.parameters[parameter].name).join(" × "));

  function shareWaiting(p, q, count) {
    const [firsts, width] = [pairs.block(p, q), data.parameters[q].values.length];
    const isWaiting = (first, at) => (first ? first > count : pairs.state(p, Math.floor(at / width), q, at % width, count) === "waiting");
    return firsts.reduce((sum, first, at) => sum + isWaiting(first, at), 0) / firsts.length;
  }

  const context = canvas.getContext("2d");
  return (count) => {
    const image = context.createImageData(size, size);
    const set = (row, column, colour) => image.data.set([...colour, 255], 4 * (row * size + column));
    for (let p = 0; p < size; p++) {
      set(p, p, [140, 149, 159]);
      for (let q = 0; q < p; q++) {
        const share = shareWaiting(p, q, count);
        set(p, q, share ? [235 - 130 * share, 170 - 130 * share, 80 - 80 * share] : [217, 233, 249]);
        set(q, p, pairs.hasExclusions(p, q) ? [27, 31, 36] : [255, 255, 255]);
      }
    }
    context.putImageData(image, 0, 0);
  };
}

