// Building blocks. The scripts are joined into one module, in the order that page/__init__.py gives.
// Users' text only ever becomes a text node.

const byId = (id) => document.getElementById(id);
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `element("p.note", {title: "x", onclick}, ...children)`. Empty children and attributes are left out. */
function element(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of present(children)) node.append(child);
  return node;
}

/** Fills a group of buttons afresh, and leaves the keyboard on the one in the same place. */
function refill(node, ...children) {
  const place = [...node.querySelectorAll("button")].indexOf(document.activeElement);
  fill(node, children).querySelectorAll("button")[place]?.focus({ preventScroll: true });
}

function outward(url, ...children) {
  if (!url) return element("span", null, children);
  return element("a.outward", { href: url, target: "_blank", rel: "noopener noreferrer" }, children);
}

const number = new Intl.NumberFormat("en").format;
const plural = (count, noun, nouns = `${noun}s`) => (count === 1 ? noun : nouns);
const counted = (count, noun, nouns) => `${number(count)} ${plural(count, noun, nouns)}`;
const facts = (...items) =>
  element(
    "p.facts",
    null,
    present(items).map((item) => [item instanceof Node ? item : element("span", null, item), " "]),
  );
const badges = (notes = []) => notes.map((note) => element(`span.badge.${hueOfNote(note)}`, null, note));
const HUES_OF_OUTCOMES = {
  delivered: "ask",
  exists: "remedy",
  planned: "status",
  declined: "problem",
  new: "status",
  up: "why",
};
const hueOfNote = (note) => Object.entries(HUES_OF_OUTCOMES).find(([word]) => note.startsWith(word))?.[1] ?? "context";
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
/** For a thread's own words. The language picks the font and the line breaks of Chinese and Japanese. */
const written = ({ thread }) => ({ dir: "auto", lang: threads[thread].lang });

function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}
