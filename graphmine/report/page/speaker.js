// One speaker's page: clips, timeline, contacts and recordings.

const TIMELINE_ROWS = 10;

const heading = (text) => element("h3", {}, text);
const isDated = (event) => event.started_at !== null;

function figures(speaker, met) {
  const seconds = speaker.passing.reduce((sum, appearance) => sum + appearance.seconds, 0);
  const figure = (value, what) => element("div", {}, element("b", {}, value), faint(what));
  return element(
    "div",
    { className: "figures" },
    figure(number(speaker.passing.length), "times heard"),
    seconds ? figure(clock(seconds), "of speech") : null,
    figure(number(met.length), met.length === 1 ? "contact" : "contacts"),
  );
}

function clipSection(speaker) {
  const heard = speaker.appearances.filter((appearance) => appearance.clip);
  if (!heard.length) return [];
  heard.sort((a, b) => b.confidence - a.confidence);
  return [heading("Listen"), ...heard.map((a) => listening(a, "Confidence ", percent(a.confidence)))];
}

// A row for all of the speaker's recordings, then one for each of the most frequent contacts.
function drawTimeline(node, speaker, met) {
  const rows = [{ name: "All", colour: "#1b2430", events: speaker.passing }];
  for (const contact of met.slice(0, TIMELINE_ROWS)) {
    rows.push({ ...otherEnd(contact, speaker), events: contact.passing });
  }
  const traces = rows.map(({ colour, events }, row) => {
    const dated = events.filter(isDated);
    return {
      type: "scatter",
      mode: "markers",
      x: dated.map((event) => moment(event.started_at)),
      y: dated.map(() => row),
      hoverinfo: "text",
      hovertext: dated.map((e) => `${plotText(e.recording || e.utterance, 60)}<br>${moment(e.started_at)}`),
      marker: { color: colour, size: 9, opacity: 0.85 },
    };
  });
  const axis = { fixedrange: true, zeroline: false, gridcolor: "#e9edf2", automargin: true };
  const layout = {
    width: node.clientWidth,
    height: 48 + 21 * rows.length,
    font: PLOT_FONT,
    margin: { l: 10, r: 14, t: 0, b: 40 },
    showlegend: false,
    xaxis: { ...axis, type: "date", nticks: 5 },
    yaxis: {
      ...axis,
      range: [rows.length - 0.4, -0.6],
      tickvals: rows.map((_, row) => row),
      ticktext: rows.map(({ name }) => plotText(name, 16)),
      ticklabelstandoff: 6,
    },
  };
  Plotly.newPlot(node, traces, layout, PLOT_CONFIG);
}

function contactTable(speaker, met) {
  return table(["With", "Recordings", "First", "Last", "Confidence"], met, (contact) => {
    const other = otherEnd(contact, speaker);
    const times = contact.passing.filter(isDated).map((m) => m.started_at).sort((a, b) => a - b);
    return [
      element("span", {}, dot(other.colour), link(other)),
      number(contact.passing.length),
      day(times[0] ?? null),
      day(times.at(-1) ?? null),
      percent(contact.passing.reduce((best, meeting) => Math.max(best, meeting.confidence), 0)),
    ];
  });
}

function appearanceTable(speaker) {
  const inOrder = speaker.passing.toSorted((a, b) => a.started_at - b.started_at);
  return table(["Recording", "Date", "Listen at", "Confidence"], inOrder, (appearance) => [
    appearance.recording || appearance.utterance,
    isDated(appearance) ? moment(appearance.started_at) : "",
    appearance.start === null ? "" : `${clock(appearance.start)}, ch. ${appearance.channel}`,
    percent(appearance.confidence),
  ]);
}

function showSpeaker(speaker) {
  const page = byId("speaker");
  page.querySelectorAll(".timeline").forEach((old) => Plotly.purge(old));
  page.hidden = !speaker;
  page.replaceChildren();
  if (!speaker) return;
  const met = passingContacts(speaker).sort((a, b) => b.passing.length - a.passing.length);
  const about = [speaker.name !== speaker.id && speaker.id, speaker.role, speaker.community];
  const hidden = speaker.appearances.length - speaker.passing.length;
  const timeline = speaker.passing.some(isDated) && element("div", { className: "timeline" });
  page.append(
    element("a", { href: "#", className: "close", ariaLabel: "Close" }, "×"),
    element("h2", {}, speaker.name),
    element("p", {}, dot(speaker.colour), faint(about.filter(Boolean).join(" · ") || "No community")),
    figures(speaker, met),
    ...(hidden ? [element("p", {}, faint(`The filters hide ${counted(hidden, "appearance")}.`))] : []),
    ...clipSection(speaker),
    ...(timeline ? [heading("Timeline"), timeline] : []),
    ...(met.length ? [heading("Contacts"), contactTable(speaker, met)] : []),
    heading("Appearances"),
    appearanceTable(speaker),
  );
  if (timeline) drawTimeline(timeline, speaker, met);
}
