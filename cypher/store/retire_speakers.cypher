// Retire speaker ids. Rows are [speaker, successor], and a successor of 0 is nobody.
// The successor gains the name and the analyst's properties that it lacks.
UNWIND $rows AS row
MATCH (s:Speaker {id: 'S' + row[0]})
REMOVE s:Speaker, s.utterances, s.recordings, s.seconds
SET s:RetiredSpeaker
WITH s, row
CALL (s) {
  MATCH (s)-[derived:SPOKE_WITH|MEMBER_OF]-()
  DELETE derived
}
CALL (s, row) {
  MATCH (next:Speaker {id: 'S' + row[1]})
  WITH next, properties(next) AS own
  SET next += properties(s)
  SET next += own
  SET next.name = CASE WHEN own.name = own.id AND s.name <> s.id THEN s.name ELSE own.name END
  MERGE (s)-[:SUCCEEDED_BY]->(next)
}
