// The speakers who have none of $roles, the most often heard first.
MATCH (s:Speaker)
WHERE s.ignored IS NULL AND NOT coalesce(s.role, '') IN $roles
WITH s ORDER BY s.utterances DESC, s.number LIMIT $limit
RETURN s.id AS speaker, nullIf(s.name, s.id) AS name, s.role AS role, s.utterances AS utterances,
  s.recordings AS recordings, s.seconds AS seconds,
  COUNT { (s)-[:SPOKE_WITH]-(other) WHERE other.ignored IS NULL } AS contacts
