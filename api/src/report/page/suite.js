function showSuite() {
  const MOST_CELLS_AT_ONCE = 20000;
  const collator = new Intl.Collator("en", { numeric: true });
  const columns = suiteColumns();
  const state = { sorted: null, direction: 1, pages: 1 };
  const terms = (input) => input.value.toLowerCase().split(";").map((term) => term.trim()).filter(Boolean);

  // `Parameter=value` asks for that very value; other text may be anywhere in the row.
  function matcher(term) {
    const [, name, value] = /^(.*?)\s*=\s*(.*)$/.exec(term) ?? [];
    const column = columns.find((column) => column.name.toLowerCase() === name);
    if (column) return (test) => [column.text(test), column.value?.(test)].some((text) => text?.toLowerCase() === value);
    return (test) => columns.some((column) => column.text(test).toLowerCase().includes(term));
  }

  function heading(column) {
    const isSorted = column === state.sorted;
    const button = element("button", { title: "Sort" }, column.name, isSorted ? (state.direction > 0 ? " ▲" : " ▼") : "");
    button.onclick = () => {
      state.direction = isSorted ? -state.direction : 1;
      state.sorted = column;
      draw();
      byId("suite-table").querySelector("[aria-sort] button").focus({ preventScroll: true });
    };
    return element("th", isSorted ? { "aria-sort": state.direction > 0 ? "ascending" : "descending" } : {}, button);
  }

  function draw() {
    const names = terms(byId("column-filter"));
    const isShown = (column) => column.stays || !names.length || names.some((name) => column.name.toLowerCase().includes(name));
    const shown = columns.filter(isShown);
    const matchers = terms(byId("test-filter")).map(matcher);
    const tests = data.tests.filter((test) => matchers.every((matches) => matches(test)));
    const { sorted, direction, pages } = state;
    if (sorted) tests.sort((a, b) => direction * compare(sorted.text(a), sorted.text(b)));
    const listed = tests.slice(0, pages * Math.min(500, Math.ceil(MOST_CELLS_AT_ONCE / shown.length)));
    const row = (test) => element("tr", {}, shown.map((column) => element("td", { class: column.style?.(test) ?? "" }, column.text(test))));
    byId("suite-table").replaceChildren(element("thead", {}, element("tr", {}, shown.map(heading))), element("tbody", {}, listed.map(row)));
    byId("suite-count").textContent = `${tests.length.toLocaleString("en")} of ${counted(data.tests.length, "test")}`;
    byId("more-tests").hidden = listed.length === tests.length;
  }

  function compare(a, b) {
    const difference = parseFloat(a) - parseFloat(b);
    return Number.isNaN(Number(a) + Number(b) + difference) ? collator.compare(a, b) : difference;
  }

  byId("test-filter").oninput = byId("column-filter").oninput = draw;
  byId("more-tests").onclick = () => {
    state.pages += 1;
    draw();
  };
  draw();
}

function suiteColumns() {
  const marks = (test) => [test.frozen ? ["❄ frozen"] : [], test.forced.map((name) => `★ forced: ${name}`)].flat().join("\n");
  const wrongOutputs = (test) => test.wrongOutputs.filter(Boolean).join("\n");
  const notes = [
    { name: "Marks", text: marks },
    { name: "Verdict", text: verdictText, value: (test) => test.verdict, style: (test) => test.verdict },
    { name: "Not valid", text: (test) => test.faults.join("\n"), style: (test) => (test.faults.length ? "faulty" : "") },
    { name: "Wrong outputs", text: wrongOutputs, style: (test) => (wrongOutputs(test) ? "faulty" : "") },
  ];
  const parameters = data.parameters.map(({ name }, parameter) => {
    const value = (test) => (test.cells[parameter] === null ? "skipped" : valueName(parameter, test.cells[parameter]));
    return { name, value, text: (test) => test.texts[parameter] ?? value(test), style: (test) => (test.cells[parameter] === null ? "skipped" : "") };
  });
  const outputs = data.outputs.map((name, output) => ({ name: `${name} (expected)`, text: (test) => test.expected[output], style: (test) => (test.wrongOutputs[output] ? "faulty" : "") }));
  const used = notes.filter((column) => data.tests.some(column.text)).map((column) => ({ ...column, stays: true }));
  return [{ name: "Test", text: (test) => test.id, stays: true }, ...used, ...parameters, ...outputs];
}

