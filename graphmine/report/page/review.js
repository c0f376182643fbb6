// The doubtful decisions, each with what to listen to and the commands that answer it.

function reviewItem({ question, probability, utterance, other_utterance, yes, no }) {
  const sides = [utterance, other_utterance].map((id) => appearances.get(id)).filter(Boolean);
  const answer = (word, words) => element("p", {}, faint(word), element("code", {}, `graphmine ${words}`));
  return element(
    "li",
    {},
    element("p", {}, element("b", {}, question), faint(" Chance of yes: ", percent(probability))),
    ...sides.map((side) => listening(side, dot(side.speaker.colour), link(side.speaker))),
    answer("If yes: ", yes),
    answer("If no: ", no),
  );
}

function showReview() {
  const items = records(data.review);
  const about = items.length
    ? "The doubtful decisions that would change the network most. Listen, run the command " +
      "for your answer on the workspace, then make the report again."
    : "No decision is doubtful enough to ask about.";
  const hasAudio = [...appearances.values()].some(({ start }) => start !== null);
  const silent = items.length && hasAudio && !clips.size ? " With --clips, a report plays them here." : "";
  byId("to-review").append(` (${items.length})`);
  byId("review").append(
    element("h2", {}, "Worth a listen"),
    element("p", {}, about + silent),
    element("ol", {}, ...items.map(reviewItem)),
  );
}
