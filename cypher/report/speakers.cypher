// Every speaker who is not ignored, with their community, the most often heard first.
MATCH (s:Speaker) WHERE s.ignored IS NULL
OPTIONAL MATCH (s)-[:MEMBER_OF]->(c:Community)
RETURN s.id AS speaker, toString(coalesce(s.name, s.id)) AS name, toString(s.role) AS role,
  toString(c.name) AS community, s.utterances AS utterances, s.recordings AS recordings,
  s.seconds AS seconds
ORDER BY s.utterances DESC, s.number
