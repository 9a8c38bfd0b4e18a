const PAIR_STATES = {
  covered: { symbol: "●", words: "covered" },
  waiting: { symbol: "○", words: "not yet covered" },
  excluded: { symbol: "✕", words: "excluded by rules" },
  needless: { symbol: "–", words: "not required" },
};

// The state of each pair of values, as tcsat worked it out. `pairs.rs` writes the codes.
class Pairs {
  constructor({ shown, base, zero, states, reasons }) {
    this.reasons = reasons;
    this.starts = shown.reduce((starts, count) => [...starts, starts.at(-1) + count], [0]);
    this.codes = new Uint32Array((this.starts.at(-1) * (this.starts.at(-1) - 1)) / 2);
    for (let at = 0, pair = 0, place = 1; at < states.length; at++) {
      const digit = states.charCodeAt(at) - zero;
      this.codes[pair] += (digit % base) * place;
      place = digit < base ? 1 : place * base;
      if (digit < base) pair++;
    }
  }

  code(p, a, q, b) {
    const later = Math.max(this.starts[p] + a, this.starts[q] + b);
    return this.codes[(later * (later - 1)) / 2 + Math.min(this.starts[p] + a, this.starts[q] + b)];
  }

  // From 1; or 0 where no test covers the pair.
  firstTest(p, a, q, b) {
    const code = this.code(p, a, q, b);
    return code % 2 ? 0 : code / 2;
  }

  reason(p, a, q, b) {
    const code = this.code(p, a, q, b);
    return code % 2 && code > 1 ? (this.reasons[(code - 5) / 2] ?? []) : undefined;
  }

  state(p, a, q, b, count) {
    const code = this.code(p, a, q, b);
    if (code < 2) return code ? "waiting" : "needless";
    if (code % 2) return "excluded";
    return code / 2 <= count ? "covered" : "waiting";
  }

  // A sentence, and any rules that it refers to.
  describe(p, a, q, b) {
    const pair = `${data.parameters[p].name} = ${valueName(p, a)} and ${data.parameters[q].name} = ${valueName(q, b)}`;
    const [first, rules] = [this.firstTest(p, a, q, b), this.reason(p, a, q, b)];
    if (first) return [`${pair}: first covered by test ${data.tests[first - 1].id}.`];
    if (rules?.length) return [`${pair}: excluded by`, ...rules];
    if (rules) return [`${pair}: excluded. This page has no room for so many reasons; tcsat explain gives this one.`];
    return [`${pair}: ${this.code(p, a, q, b) ? "no test covers it" : "not required"}.`];
  }
}

// Returns a function that shows the pairs as some number of first tests leave them.
function showMatrix() {
  const MOST_VALUES_AT_ONCE = 60;
  const { shown } = data.pairs;
  const pairs = new Pairs(data.pairs);
  const all = shown.map((_, parameter) => parameter);
  const valuesOf = (parameter) => Array.from({ length: shown[parameter] }, (_, value) => [parameter, value]);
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
      a === 0 ? element("th", { class: "parameter", rowspan: valuesOf(p).length }, upright(name(p))) : [],
      element("th", { class: "value" }, upright(valueName(p, a))),
      across.map((other) => cell([p, a], other)),
    );
    const isCut = [...rows, ...columns].some((parameter) => data.parameters[parameter].values.length > shown[parameter]);
    const limits = [isCut ? "Only the first values are shown." : "", shown.length < data.parameters.length ? `Only the first ${shown.length} parameters are here.` : ""];
    const caption = limits.some(Boolean) ? element("caption", {}, limits.join(" ")) : "";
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
    fill(picker, {}, data.parameters.slice(0, shown.length).map(({ name }) => element("option", {}, name))).onchange = build;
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
  const MOST_PARAMETERS = 600;
  const { shown } = data.pairs;
  const size = shown.length;
  if (size > MOST_PARAMETERS) return null;

  const canvas = byId("overview");
  byId("overview-figure").hidden = false;
  canvas.width = canvas.height = size;
  const at = ({ offsetX, offsetY }) => [offsetY / canvas.clientHeight, offsetX / canvas.clientWidth].map((share) => Math.max(0, Math.min(size - 1, Math.floor(share * size))));
  canvas.onclick = (event) => choose(...at(event));
  canvas.onmousemove = (event) => (canvas.title = at(event).map((parameter) => data.parameters[parameter].name).join(" × "));

  function share(state, p, q, count) {
    let found = 0;
    for (let a = 0; a < shown[p]; a++) for (let b = 0; b < shown[q]; b++) found += pairs.state(p, a, q, b, count) === state;
    return found / (shown[p] * shown[q]);
  }

  const context = canvas.getContext("2d");
  return (count) => {
    const image = context.createImageData(size, size);
    const set = (row, column, colour) => image.data.set([...colour, 255], 4 * (row * size + column));
    for (let p = 0; p < size; p++) {
      set(p, p, [140, 149, 159]);
      for (let q = 0; q < p; q++) {
        const waiting = share("waiting", p, q, count);
        set(p, q, waiting ? [235 - 130 * waiting, 170 - 130 * waiting, 80 - 80 * waiting] : [217, 233, 249]);
        set(q, p, share("excluded", p, q, count) ? [27, 31, 36] : [255, 255, 255]);
      }
    }
    context.putImageData(image, 0, 0);
  };
}

