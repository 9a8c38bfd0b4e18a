function showSummary() {
  const tile = (headline, words, share) => {
    const bar = share === undefined ? [] : element("div", { class: "bar" }, element("div", { style: `width: ${100 * Math.min(share, 1)}%` }));
    byId("summary").append(element("div", { class: "tile" }, element("strong", {}, headline), words, bar));
  };
  const size = data.tests.length;
  const faulty = data.tests.filter((test) => test.faults.length).length;
  const wrong = data.tests.flatMap((test) => test.wrongOutputs).filter(Boolean).length;
  const bound = data.complete && !faulty && size === data.lowerBound ? "Proved minimal: no complete suite is smaller." : `A complete suite needs at least ${data.lowerBound.toLocaleString("en")}.`;
  tile(counted(size, "test"), bound, data.lowerBound / Math.max(size, 1));
  const unmet = data.unmetForced.map((name) => ` No test meets ${name}.`).join("");
  const missing = data.missing ? ` Missing: ${counted(data.missing, "combination")}.` : "";
  tile(data.complete ? "✓ Complete" : "✗ Incomplete", [...data.coverage.map((line) => element("div", {}, line)), missing + unmet], data.share);
  if (wrong) tile(`✗ ${counted(wrong, "wrong output")}`, "The suite expects what the model does not.");
  if (faulty) tile(`✗ ${counted(faulty, "test")} not valid`, "Such a test covers nothing.");
  tile(counted(data.parameters.length, "parameter"), `Strength ${data.strength}.`);
}

function showResults() {
  const { verdicts, ran, suspects } = data.results;
  const badge = ([verdict, count]) => element("span", { class: count ? verdict : "faint" }, `${VERDICT_SYMBOLS[verdict]} ${count} ${verdict}`);
  const odd = data.tests.filter((test) => test.findings.length);
  const row = (tag, texts) => element("tr", {}, texts.map((text) => element(tag, { class: "wraps" }, text)));
  const finding = (test) => row("td", [test.id, verdictText(test), test.findings.join("\n")]);
  const findings = element("table", {}, element("thead", {}, row("th", ["Test", "Verdict", "Findings"])), element("tbody", {}, odd.map(finding)));
  byId("results").hidden = false;
  byId("results").append(
    element("p", { class: "verdicts" }, verdicts.map(badge)),
    element("p", {}, "Of what really ran: ", ran.map((line) => element("div", {}, line))),
    element("p", {}, suspects.length ? "The likeliest causes of the failures:" : ""),
    element("ol", {}, suspects.map((suspect) => element("li", {}, suspect))),
    odd.length ? element("div", { class: "scroll" }, findings) : "",
  );
}

function showRules() {
  const { items, total } = data.implied;
  const list = (entries) => (entries.length ? element("ul", {}, entries) : element("p", {}, "None."));
  const entry = (sentence, source) => element("li", {}, sentence, " ", element("span", { class: "faint" }, `(${source})`));
  byId("rules").append(
    list(data.rules.map(({ line, sentence }) => entry(sentence, `line ${line}`))),
    element("h3", {}, "Implied constraints"),
    list(items.map(({ sentence, from }) => entry(sentence, `from ${from}`))),
    total > items.length ? element("p", {}, `And ${total - items.length} more, which tcsat check lists.`) : "",
  );
}

function showByPrefix() {
  const slider = byId("prefix");
  const moveCursor = showCurve();
  byId("pairs").hidden = data.pairs.shown.length < 2;
  const showPairs = byId("pairs").hidden ? null : showMatrix();
  slider.max = data.tests.length;
  slider.value = slider.max;
  slider.oninput = () => {
    const count = Number(slider.value);
    byId("prefix-count").textContent = `${counted(count, "test")}: ${moveCursor(count)}`;
    showPairs?.(count);
  };
  slider.oninput();
}

showSummary();
if (data.results) showResults();
showSuite();
showByPrefix();
showRules();
