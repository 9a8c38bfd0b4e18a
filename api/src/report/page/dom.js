// Building the page. Strings among the children become text nodes, so users' text is never read as markup.

/** @type {(children: Child[]) => (Node | string)[]} */
const flattened = (children) =>
  children.flatMap((child) => (Array.isArray(child) ? flattened(child) : child || []));

/**
 * An attribute such as `onclick` takes a function.
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {E}
 */
export function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function")
      node.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value !== false && value !== null && value !== undefined)
      node.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of flattened(children)) node.append(child);
  return node;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Attributes, ...children: Child[]) => HTMLElementTagNameMap[K]} */
export const element = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @type {(node: Element, ...children: Child[]) => void} */
export function refill(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(value: { name: string, invalid?: boolean }) => string} */
export const valueName = ({ name, invalid }) => (invalid ? "~" : "") + (name === "" ? '""' : name);

/**
 * Makes the buttons in some rows one stop for Tab, with the arrow keys moving among them.
 * @type {(container: HTMLElement, rowSelector: string) => void}
 */
export function moveByArrows(container, rowSelector) {
  const rows = () =>
    [...container.querySelectorAll(rowSelector)]
      .map((row) => [...row.querySelectorAll("button")])
      .filter((row) => row.length);
  const makeTabStop = (/** @type {HTMLElement | undefined} */ stop) => {
    for (const button of rows().flat()) button.tabIndex = button === stop ? 0 : -1;
  };
  makeTabStop(rows()[0]?.[0]);
  container.onkeydown = (event) => {
    const all = rows();
    const row = all.findIndex((buttons) => buttons.some((button) => button === event.target));
    const column = all[row]?.findIndex((button) => button === event.target);
    /** @type {Record<string, [number, number] | undefined>} */
    const places = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      Home: [row, 0],
      End: [row, Infinity],
    };
    const place = places[event.key];
    if (!place || row < 0) return;
    event.preventDefault();
    const next = all[place[0]]?.[Math.min(place[1], all[place[0]].length - 1)];
    if (!next) return;
    makeTabStop(next);
    next.focus();
  };
}
