// The collection, and the part of it that passes the filters.

const PALETTE = [
  "#2f6fb5", "#e8833a", "#3a9e6e", "#d1495b", "#8a63c2", "#1fa8b8",
  "#d9ae1f", "#d972b0", "#8c6239", "#7fb241", "#27406b", "#f2a08b",
];
const NO_COMMUNITY = "#a5abb6";

const data = JSON.parse(byId("data").textContent);
const records = ({ columns, data: rows }) =>
  rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]])));

const speakers = new Map(data.speakers.map((s) => [s.id, { ...s, appearances: [], contacts: [] }]));
const clips = new Map(data.clips);
const appearances = new Map();
const recordings = new Map();
for (const appearance of records(data.appearances)) {
  appearance.speaker = speakers.get(appearance.speaker);
  appearance.clip = clips.get(appearance.utterance);
  appearance.speaker.appearances.push(appearance);
  appearances.set(appearance.utterance, appearance);
  if (!appearance.recording) continue;
  if (!recordings.has(appearance.recording)) recordings.set(appearance.recording, []);
  recordings.get(appearance.recording).push(appearance);
}

const contactKey = (a, b) => (a < b ? `${a} ${b}` : `${b} ${a}`);
const contacts = new Map();
for (const [a, b] of data.contacts) {
  const contact = { ends: [speakers.get(a), speakers.get(b)], meetings: [] };
  contacts.set(contactKey(a, b), contact);
  for (const end of contact.ends) end.contacts.push(contact);
}
// A meeting is one recording behind a contact. The filters choose among them.
for (const [recording, heard] of recordings) {
  const surest = new Map();
  for (const { speaker, confidence } of heard) {
    surest.set(speaker.id, Math.max(confidence, surest.get(speaker.id) ?? 0));
  }
  for (const [a, first] of surest) {
    for (const [b, second] of surest) {
      const meeting = { recording, started_at: heard[0].started_at, confidence: first * second };
      if (a < b) contacts.get(contactKey(a, b))?.meetings.push(meeting);
    }
  }
}

// Each community's members, the largest community first.
const communities = new Map(
  [...Map.groupBy(speakers.values(), (speaker) => speaker.community)]
    .filter(([name]) => name !== undefined)
    .sort(([, a], [, b]) => b.length - a.length),
);
[...communities.values()].forEach((members, place) => {
  for (const member of members) member.colour = PALETTE[place % PALETTE.length];
});
for (const speaker of speakers.values()) speaker.colour ??= NO_COMMUNITY;

// Search ignores case and accents.
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function words(speaker) {
  const heardIn = () => speaker.appearances.map(({ recording, utterance }) => recording || utterance);
  return (speaker.words ??= folded([speaker.id, speaker.name, speaker.role, ...heardIn()].join("\n")));
}

// Sets `passing` on each speaker and contact: the appearances or meetings that are left.
function applyFilters({ from, to, confidence, role }) {
  const dated = from > -Infinity || to < Infinity;
  const passes = (event) =>
    event.confidence >= confidence &&
    (!dated || (event.started_at !== null && event.started_at >= from && event.started_at < to));
  for (const speaker of speakers.values()) {
    speaker.passing = role && speaker.role === role ? [] : speaker.appearances.filter(passes);
  }
  for (const contact of contacts.values()) {
    const present = contact.ends.every((end) => end.passing.length);
    contact.passing = present ? contact.meetings.filter(passes) : [];
  }
}

function search(candidates, text) {
  const wanted = folded(text.trim());
  if (!wanted) return candidates;
  const rank = ({ id, name }) =>
    [id, name].map(folded).includes(wanted) ? 0 : folded(name).includes(wanted) ? 1 : 2;
  return candidates.filter((s) => words(s).includes(wanted)).sort((a, b) => rank(a) - rank(b));
}

const otherEnd = (contact, speaker) => contact.ends.find((end) => end !== speaker);
const passingContacts = (speaker) => speaker.contacts.filter((contact) => contact.passing.length);
