// The picture of who spoke with whom. Only what is in view is drawn, so zooming in adds detail.

const MOST_LINES = 4000;
const MOST_LABELS = 160;
const LEAST_SPAN = 7;

const plot = byId("plot");
let scene = { shown: [], marked: null, selected: null };
let view = null;

// The middle and the scale that bring these speakers into view.
function framing(some) {
  const [[left, right], [bottom, top]] = ["x", "y"].map((axis) =>
    some.reduce(
      ([low, high], s) => [Math.min(low, s[axis]), Math.max(high, s[axis])],
      some.length ? [Infinity, -Infinity] : [0, 0],
    ),
  );
  const fits = (pixels, span) => Math.max(pixels - 110, 50) / Math.max(span, LEAST_SPAN);
  const scale = Math.min(fits(plot.clientWidth, right - left), fits(plot.clientHeight, top - bottom));
  return { x: (left + right) / 2, y: (bottom + top) / 2, scale };
}

// One path for all lines of a kind is many times quicker than an element for each.
function lines(some, color, width) {
  const path = some.map(({ ends: [a, b] }) => `M${a.x},${a.y}L${b.x},${b.y}`).join("");
  return path ? [{ type: "path", path, layer: "below", line: { color, width } }] : [];
}

// In a crowd, a selected speaker's lines are drawn alone.
function contactShapes(drawn, crowded) {
  const { selected } = scene;
  const grey = `rgba(96, 112, 134, ${selected || scene.marked ? 0.13 : crowded ? 0.2 : 0.42})`;
  const own = drawn.filter((contact) => contact.ends.includes(selected));
  return [[1, 1, 1], [2, 3, 1.8], [4, Infinity, 3]].flatMap(([least, most, width]) => {
    const fits = ({ passing }) => passing.length >= least && passing.length <= most;
    return [
      ...lines(crowded && selected ? [] : drawn.filter(fits), grey, crowded ? width / 2 : width),
      ...lines(own.filter(fits), "#3d4b5e", width),
    ];
  });
}

// Mixed with white, since lines would show through a transparent dot.
const paled = (colour) =>
  `rgb(${colour.match(/\w\w/g).map((part) => Math.round(195 + parseInt(part, 16) / 4.25))})`;

// Labels go to the selected, the named and the most heard, wherever there is room.
function labelled(candidates) {
  const order = (s) => (s === scene.selected ? 0 : s.name === s.id ? 2 : 1);
  const worthy = candidates.filter((s) => s.name !== s.id || candidates.length < 4 * MOST_LABELS);
  const placed = [];
  for (const s of worthy.sort((a, b) => order(a) - order(b))) {
    const collides = (other) =>
      Math.abs(s.y - other.y) * view.scale < 15 &&
      Math.abs(s.x - other.x) * view.scale < 4 * Math.min(s.name.length + other.name.length, 56);
    if (placed.length < MOST_LABELS && !placed.some(collides)) placed.push(s);
  }
  return new Set(placed);
}

function drawNetwork() {
  const [width, height] = [plot.clientWidth, plot.clientHeight];
  if (!width) return;
  const { shown, marked, selected } = scene;
  view ??= framing(shown);
  const [reachX, reachY] = [width, height].map((pixels) => pixels / view.scale / 2);
  const inView = shown.filter((s) => Math.abs(s.x - view.x) < reachX && Math.abs(s.y - view.y) < reachY);
  const [isShown, isInView] = [new Set(shown), new Set(inView)];
  const left = [...contacts.values()].filter((c) => c.passing.length && c.ends.every((e) => isShown.has(e)));
  const strength = (c) => c.passing.length + (c.ends.includes(selected) ? 1e9 : 0);
  const within = left.filter((c) => c.ends.some((e) => isInView.has(e)));
  const drawn = within.sort((a, b) => strength(b) - strength(a)).slice(0, MOST_LINES);

  const isMarked = (s) => !marked || marked.has(s);
  const labels = labelled(inView.length > 30 ? inView.filter(isMarked) : inView);
  const most = shown.reduce((count, s) => Math.max(count, s.passing.length), 1);
  const largest = Math.min(Math.max(view.scale * 0.7, 7), 38);
  const nodes = {
    type: "scatter",
    mode: "markers",
    x: inView.map((s) => s.x),
    y: inView.map((s) => s.y),
    customdata: inView.map((s) => s.id),
    hoverinfo: "text",
    hovertext: inView.map((s) => `${plotText(s.name, 60)}<br>Heard ${counted(s.passing.length, "time")}`),
    marker: {
      color: inView.map((s) => (isMarked(s) ? s.colour : paled(s.colour))),
      size: inView.map((s) => largest * (0.4 + 0.6 * Math.sqrt(s.passing.length / most))),
      opacity: 1,
      line: { color: "#1b2430", width: selected ? inView.map((s) => (s === selected ? 2.5 : 0)) : 0 },
    },
  };
  const captions = {
    type: "scatter",
    mode: "markers+text",
    hoverinfo: "skip",
    x: [...labels].map((s) => s.x),
    y: [...labels].map((s) => s.y),
    text: [...labels].map((s) => plotText(s.name)),
    textposition: "bottom center",
    textfont: { shadow: "auto", color: [...labels].map((s) => (isMarked(s) ? "#1b2430" : "#97a1ae")) },
    marker: { opacity: 0, size: [...labels].map((s) => 1.15 * nodes.marker.size[inView.indexOf(s)]) },
  };
  const layout = {
    width,
    height,
    font: PLOT_FONT,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    showlegend: false,
    dragmode: "pan",
    hovermode: "closest",
    xaxis: { visible: false, range: [view.x - reachX, view.x + reachX] },
    yaxis: { visible: false, range: [view.y - reachY, view.y + reachY] },
    shapes: contactShapes(drawn, drawn.length > 1000),
  };
  Plotly.react(plot, [nodes, captions], layout, { ...PLOT_CONFIG, scrollZoom: true, doubleClick: false });

  const thinned = drawn.length < within.length ? ` The ${number(MOST_LINES)} strongest lines are drawn; zoom in for more.` : "";
  byId("shown").textContent =
    `${counted(shown.length, "speaker")} and ${counted(left.length, "contact")}.${thinned}` +
    " Drag to move, scroll to zoom, click a speaker.";
}

// `marked` speakers stand out, and those `inFocus` fill the picture.
function showNetwork(shown, marked, selected, inFocus) {
  scene = { shown, marked: marked && new Set(marked), selected };
  if (inFocus) view = plot.clientWidth ? framing(inFocus) : null;
  drawNetwork();
}

function watchNetwork() {
  plot.on("plotly_click", ({ points }) => (location.hash = points[0].customdata));
  plot.on("plotly_relayout", () => {
    const [[left, right], [bottom, top]] = [plot.layout.xaxis.range, plot.layout.yaxis.range];
    view = { x: (left + right) / 2, y: (bottom + top) / 2, scale: plot.clientWidth / (right - left) };
    requestAnimationFrame(drawNetwork);
  });
  new ResizeObserver(() => {
    if (plot.clientWidth !== plot.layout.width || plot.clientHeight !== plot.layout.height) drawNetwork();
  }).observe(plot);
}
