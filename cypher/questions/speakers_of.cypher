// Utterances by their numbers, each with its speaker.
UNWIND $numbers AS number
MATCH (u:Utterance {number: number})
OPTIONAL MATCH (u)-[:SPOKEN_BY]->(s:Speaker)
RETURN number, u.id AS utterance, s.id AS speaker, nullIf(s.name, s.id) AS name,
  s.utterances AS utterances, s.ignored IS NOT NULL AS ignored
