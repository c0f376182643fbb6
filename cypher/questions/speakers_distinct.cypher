// Speakers by how many values of $column they were heard with. An utterance's own value comes first.
MATCH (s:Speaker)
WHERE s.ignored IS NULL AND NOT coalesce(s.role, '') IN $roles
MATCH (s)<-[:SPOKEN_BY]-(u)
WITH s, collect(DISTINCT coalesce(u[$column], [(u)-[:IN]->(r) | r[$column]][0])) AS values
ORDER BY size(values) DESC, s.utterances DESC, s.number LIMIT $limit
RETURN s.id AS speaker, nullIf(s.name, s.id) AS name, s.role AS role, s.utterances AS utterances,
  s.recordings AS recordings, size(values) AS `distinct`,
  [value IN values | toStringOrNull(value)] AS values
