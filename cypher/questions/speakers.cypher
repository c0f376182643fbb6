// Every speaker, the most often heard first.
MATCH (s:Speaker)
WITH s ORDER BY s.utterances DESC, s.number LIMIT $limit
RETURN s.id AS speaker, nullIf(s.name, s.id) AS name, s.utterances AS utterances,
  s.recordings AS recordings, s.seconds AS seconds,
  COUNT { (s)-[:SPOKE_WITH]-(:Speaker) } AS contacts
