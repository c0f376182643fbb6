// Give retired ids back to their utterances. Rows are [speaker id, utterance numbers].
UNWIND $rows AS row
MATCH (s:RetiredSpeaker {id: row[0]})
REMOVE s:RetiredSpeaker
SET s:Speaker
WITH s, row
CALL (s) {
  MATCH (s)-[next:SUCCEEDED_BY]->()
  DELETE next
}
MATCH (u:Utterance)-[by:SPOKEN_BY]->()
WHERE u.number IN row[1]
DELETE by
CREATE (u)-[:SPOKEN_BY]->(s)
