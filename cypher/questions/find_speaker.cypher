// The speakers that an id, a retired id or a name stands for.
CALL () {
  MATCH (s:Speaker {id: toUpper($speaker)}) RETURN s, 0 AS order
  UNION
  MATCH (:RetiredSpeaker {id: toUpper($speaker)})-[:SUCCEEDED_BY*]->(s:Speaker) RETURN s, 0 AS order
  UNION
  MATCH (s:Speaker) WHERE s.name = $speaker RETURN s, 1 AS order
}
WITH order, collect(s.id) AS ids
RETURN ids ORDER BY order LIMIT 1
