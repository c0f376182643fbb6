// Joins the controls to the views. The selected speaker is the address's #fragment.

const DAY = 86_400_000;
const MOST_LISTED = 200;

const form = byId("filters");
const selectedSpeaker = () => speakers.get(location.hash.slice(1));

function readFilters() {
  const time = (id) => (byId(id).value ? byId(id).valueAsNumber : null);
  return {
    from: time("from") ?? -Infinity,
    to: (time("to") ?? Infinity) + DAY,
    confidence: byId("confidence").value / 100,
    role: byId("role").value,
  };
}

function listSpeakers(found, selected) {
  const entry = (s) =>
    element(
      "a",
      { href: `#${s.id}`, ariaCurrent: String(s === selected) },
      dot(s.colour),
      element("span", { className: "name" }, s.name),
      faint(`${number(s.passing.length)}×`),
    );
  const rest = found.length - MOST_LISTED;
  const note = rest > 0 ? `Search to find the other ${number(rest)}.` : found.length ? "" : "Nobody matches.";
  byId("found").replaceChildren(...found.slice(0, MOST_LISTED).map(entry), element("p", {}, faint(note)));
}

// With `reframe`, the picture moves to what is selected or found.
function update(reframe) {
  applyFilters(readFilters());
  byId("least").value = `${byId("confidence").value}%`;
  const members = communities.get(byId("community").value) ?? [...speakers.values()];
  const shown = members.filter((speaker) => speaker.passing.length);
  const found = search(shown, byId("search").value);
  const selected = selectedSpeaker();
  const circle = selected && [selected, ...passingContacts(selected).map((c) => otherEnd(c, selected))];
  const marked = circle ?? (found === shown ? null : found);
  listSpeakers(found, selected);
  showSpeaker(selected);
  // A small network stays whole, so that the reader keeps their bearings.
  const inFocus = marked?.length && shown.length > MOST_LABELS ? marked : shown;
  showNetwork(shown, marked, selected, reframe ? inFocus : null);
}

function showTab(name) {
  for (const tab of ["network", "review"]) {
    byId(tab).hidden = tab !== name;
    byId(`to-${tab}`).ariaPressed = String(tab === name);
  }
}

function fillControls() {
  for (const [name, members] of communities) {
    byId("community").add(new Option(`${name} (${number(members.length)})`, name));
  }
  for (const role of new Set(data.speakers.map((s) => s.role).filter(Boolean))) {
    byId("role").add(new Option(`Without: ${role}`, role));
  }
  for (const id of ["community", "role"]) byId(id).hidden = byId(id).length === 1;
  byId("dates").hidden = ![...appearances.values()].some(isDated);
}

function watchControls() {
  let waiting;
  const soon = (reframe) => {
    clearTimeout(waiting);
    waiting = setTimeout(update, 120, reframe);
  };
  form.oninput = ({ target }) => {
    const reframe = ["search", "community"].includes(target.id);
    if (reframe) location.hash = "";
    soon(reframe);
  };
  form.onreset = () => soon(true);
  form.onsubmit = (event) => event.preventDefault();
  byId("search").onkeydown = ({ key }) => {
    if (key !== "Enter") return;
    update(false);
    byId("found").querySelector("a")?.click();
  };
  byId("fit").onclick = () => showNetwork(scene.shown, scene.marked, scene.selected, scene.shown);
  byId("to-network").onclick = () => showTab("network");
  byId("to-review").onclick = () => showTab("review");
  addEventListener("hashchange", () => {
    update(true);
    byId("speaker").scrollTop = 0;
  });
  // Two voices at once help nobody. `play` does not bubble, so it is caught on the way down.
  const pauseOthers = ({ target }) =>
    document.querySelectorAll("audio").forEach((audio) => audio !== target && audio.pause());
  addEventListener("play", pauseOthers, true);
}

document.title = byId("title").textContent = data.title;
byId("made").textContent = `Made by graphmine on ${data.made}.`;
byId("totals").textContent = [
  counted(speakers.size, "speaker"),
  counted(contacts.size, "contact"),
  recordings.size ? counted(recordings.size, "recording") : counted(appearances.size, "utterance"),
].join(" · ");
fillControls();
showReview();
update(true);
watchNetwork();
watchControls();
