// Building blocks of the page. Text enters as text nodes, and never as markup.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== null && child !== undefined));
  return node;
}

const faint = (...children) => element("span", { className: "faint" }, ...children);
const dot = (colour) => element("span", { className: "dot", style: `background: ${colour}` });
const link = (speaker) => element("a", { href: `#${speaker.id}` }, speaker.name);

const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const moment = (time) => new Date(time).toISOString().slice(0, 16).replace("T", " ");
const day = (time) => (time === null ? "" : moment(time).slice(0, 10));

function clock(seconds) {
  if (seconds === null || seconds === undefined) return "";
  const whole = Math.floor(seconds);
  const two = (part) => String(Math.floor(part) % 60).padStart(2, "0");
  const minutes = whole < 3600 ? Math.floor(whole / 60) : `${Math.floor(whole / 3600)}:${two(whole / 60)}`;
  return `${minutes}:${two(whole)}`;
}

// An estimate is never shown as a certainty.
function percent(probability) {
  const text = probability > 0.99 ? ">99%" : `${Math.round(100 * probability)}%`;
  return element("span", { className: probability < 0.8 ? "doubtful" : "" }, text);
}

// Plotly reads tags and entities in every label.
function plotText(text, most = 28) {
  const letters = [...text];
  const short = letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
  return short.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

const PLOT_FONT = { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#1b2430" };
const PLOT_CONFIG = { displayModeBar: false, showTips: false };

// A table that builds its rows a page at a time, as a host may have thousands.
function table(headings, items, cells) {
  const row = (tag, values) => element("tr", {}, ...values.map((value) => element(tag, {}, value)));
  const body = element("tbody", {});
  const more = element("button", { onclick: () => extend(200) });
  function extend(count) {
    const start = body.rows.length;
    body.append(...items.slice(start, start + count).map((item) => row("td", cells(item))));
    more.hidden = body.rows.length === items.length;
    more.textContent = `Show more (${number(items.length - body.rows.length)} left)`;
  }
  extend(12);
  const head = element("thead", {}, row("th", headings));
  return element("div", {}, element("table", {}, head, body), more);
}

// Where to hear an utterance, with a player if the report holds its clip.
function listening(appearance, ...about) {
  const { clip, recording, utterance, start, channel } = appearance;
  const player = clip && element("audio", { controls: true, src: `data:audio/mpeg;base64,${clip}` });
  const place = start === null ? utterance : `${recording} at ${clock(start)}, channel ${channel}`;
  const text = element("span", {}, ...about, element("br", {}), faint(place));
  return element("div", { className: "clip" }, player, text);
}
