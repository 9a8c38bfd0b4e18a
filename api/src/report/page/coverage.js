// The curve and the pairs, under the one slider that says how many tests count.

import { coverageCurve } from "./curve.js";
import { counted, element } from "./dom.js";
import { pairMatrix } from "./matrix.js";

/** @type {(data: AnalysisData) => HTMLElement} */
export function coverageByPrefix(data) {
  const curve = coverageCurve(data);
  const matrix = data.pairs.shown.length > 1 ? pairMatrix(data) : null;
  const reading = element("output", { id: "prefix-count", for: "prefix" });
  const slider = element("input", {
    id: "prefix",
    type: "range",
    min: 0,
    max: data.tests.length,
    value: data.tests.length,
    oninput: move,
  });

  function move() {
    const count = Number(slider.value);
    reading.textContent = `${counted(count, "test")}: ${curve.moveTo(count)}`;
    matrix?.show(count);
  }

  move();
  return element(
    "div",
    {},
    element(
      "div",
      { class: "controls slider" },
      element("label", { for: "prefix" }, "First tests"),
      slider,
      reading,
    ),
    element("section", { id: "coverage" }, element("h2", {}, "Coverage"), curve.node),
    element("section", { id: "pairs", hidden: !matrix }, element("h2", {}, "Pairs"), matrix?.node),
  );
}
