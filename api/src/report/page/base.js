"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const VERDICT_SYMBOLS = { passed: "✓", discrepancy: "✗", undefined: "?", modified: "≈", blocked: "⊘", "not run": "○" };
const verdictText = ({ verdict }) => (verdict ? `${VERDICT_SYMBOLS[verdict]} ${verdict}` : "");

// Strings among the children become text nodes, so users' text is never read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}

const element = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

function valueName(parameter, value) {
  const { name, invalid } = data.parameters[parameter].values[value];
  return (invalid ? "~" : "") + (name === "" ? '""' : name);
}

