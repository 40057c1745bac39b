// Elements, numbers and times. Log text reaches the page only through `element`, as text nodes.

const byId = (id) => document.getElementById(id);

/** Spells out the characters that would turn the direction of the text around them. */
const inert = (text) =>
  text.replace(/[\u202a-\u202e\u2066-\u2069]/g, (c) => `\\u{${c.charCodeAt(0).toString(16)}}`);

/** `element("p.dim", "some text", child)`. Children that are false or missing are left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const child of children.flat()) {
    if (child) made.append(typeof child === "string" ? inert(child) : child);
  }
  return made;
}

function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

function button(label, isPressed, onclick) {
  const made = withAttributes(element("button", label), { "aria-pressed": isPressed });
  return Object.assign(made, { onclick });
}

const tag = (kind, label = kind) => element(`span.tag.is-${kind}`, label);
const templateText = (row) => row.parts.map((part, at) => (at % 2 ? element("var", `<${part}>`) : part));

const number = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;
const measure = new Intl.NumberFormat("en", { maximumFractionDigits: 2, maximumSignificantDigits: 3, roundingPriority: "morePrecision" }).format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function percent(part, whole) {
  const share = (100 * part) / whole;
  if (part > 0 && share < 0.05) return "<0.1%";
  return part < whole && share >= 99.95 ? ">99.9%" : `${share.toFixed(1)}%`;
}

const [SECOND, MINUTE, HOUR, DAY] = [1e3, 60e3, 3600e3, 86400e3];

function duration(ms) {
  const [size, unit] = [[DAY, "d"], [HOUR, "h"], [MINUTE, "min"], [SECOND, "s"], [1, "ms"]].find(([size]) => ms >= size);
  return `${number(ms / size)} ${unit}`;
}

/** The date of `ms`, with no more than the log itself says. */
function dateText(ms, clock) {
  const date = new Date(ms);
  if (clock.has_year) return date.toISOString().split("T")[0];
  return clock.has_date ? date.toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" }) : "";
}

/** The time of day, as exactly as it takes to tell apart times that are `step` from each other. */
const clockText = (ms, step) =>
  new Date(ms).toISOString().split("T")[1].slice(0, step < SECOND ? 12 : step < MINUTE ? 8 : 5);

const timeText = (ms, clock, step = SECOND) => `${dateText(ms, clock)} ${clockText(ms, step)}`.trim();

function zoneText({ offset }) {
  if (offset === null) return "";
  return offset ? ` UTC${offset < 0 ? "−" : "+"}${clockText(Math.abs(offset) * SECOND, MINUTE)}` : " UTC";
}

