// Coverage after each number of tests.

import { fill } from "./dom.js";

/**
 * `moveTo` puts the cursor at a number of tests, and says what those cover.
 * @type {(data: AnalysisData) => { node: SVGElement, moveTo: (count: number) => string }}
 */
export function coverageCurve(data) {
  const namespace = "http://www.w3.org/2000/svg";
  /** @type {(tag: string, attributes: Attributes, children: Child[]) => SVGElement} */
  const drawn = (tag, attributes, children) =>
    fill(
      /** @type {SVGElement} */ (document.createElementNS(namespace, tag)),
      attributes,
      children,
    );
  const svg = drawn(
    "svg",
    {
      id: "curve",
      viewBox: "0 0 720 250",
      role: "img",
      "aria-label": "Coverage after each number of tests",
    },
    [],
  );
  /** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
  const shape = (tag, attributes, ...children) => svg.appendChild(drawn(tag, attributes, children));
  const left = 48;
  const right = 700;
  const top = 12;
  const bottom = 208;
  const total = Math.max(data.tests.length, 1);
  const x = (/** @type {number} */ tests) => left + (tests / total) * (right - left);
  const y = (/** @type {number} */ percent) => bottom - (percent / 100) * (bottom - top);

  for (const percent of [0, 25, 50, 75, 100]) {
    shape("path", { class: "grid", d: `M${left} ${y(percent)}H${right}` });
    shape("text", { x: left - 6, y: y(percent) + 4, "text-anchor": "end" }, `${percent}%`);
  }
  const power = 10 ** Math.floor(Math.log10(Math.max(total / 10, 1)));
  const step =
    [1, 2, 5, 10].map((factor) => factor * power).find((step) => total / step <= 12) ?? power;
  for (let tests = 0; tests <= total; tests += step) {
    shape("text", { x: x(tests), y: bottom + 16, "text-anchor": "middle" }, String(tests));
  }
  shape("text", { x: (left + right) / 2, y: bottom + 36, "text-anchor": "middle" }, "tests");
  data.curves.forEach(({ noun, points }, position) => {
    const pattern = {
      "stroke-dasharray": ["none", "8 4", "2 3", "10 3 2 3"][
        (data.curves.length - 1 - position) % 4
      ],
    };
    shape("polyline", {
      class: "line",
      ...pattern,
      points: points.map(([tests, percent]) => `${x(tests)},${y(percent)}`).join(" "),
    });
    const keyHeight = bottom - 12 - 16 * position;
    shape("path", { class: "line", ...pattern, d: `M${right - 36} ${keyHeight - 4}H${right}` });
    shape("text", { x: right - 42, y: keyHeight, "text-anchor": "end" }, `${noun}s`);
  });
  const cursor = shape("path", { class: "cursor" });

  const moveTo = (/** @type {number} */ count) => {
    cursor.setAttribute("d", `M${x(count)} ${top}V${bottom}`);
    const share = (/** @type {Curve} */ { noun, points }) => {
      const [measured, percent] = points.findLast(([tests]) => tests <= count) ?? [0, 0];
      return `${measured < count ? "at least " : ""}${Math.floor(percent * 10) / 10}% of the ${noun}s`;
    };
    return data.curves.map(share).join(", ");
  };
  return { node: svg, moveTo };
}
