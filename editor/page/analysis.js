// Why the suite is as it is, in the report's own components.

import { coverageByPrefix } from "./coverage.js";
import { element, refill } from "./dom.js";
import { suiteFollower } from "./scenarios.js";
import { summaryTiles } from "./suite.js";
import { worded } from "./terms.js";
import { panel } from "./widgets.js";

/** @returns {View} */
export function analysisView() {
  const follower = suiteFollower(true, (/** @type {Suite<AnalysisData>} */ { data, notes }) => {
    const reason = notes.find((note) => note.kind === "size")?.text;
    const why =
      reason &&
      panel("Why this many tests", null, element("p", { class: "reason" }, `${worded(reason)}.`));
    refill(
      follower.holder,
      summaryTiles(data),
      why,
      element("div", { class: "panel" }, coverageByPrefix(data)),
    );
  });
  refill(follower.holder, element("p", { class: "faint" }, "Waiting for the suite…"));
  return {
    node: element("div", { class: "analysis" }, follower.status, follower.holder),
    update: follower.update,
  };
}
