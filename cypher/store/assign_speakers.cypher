// Say who spoke. Rows are [utterance, speaker, confidence].
// A speaker is made together with an utterance of theirs, so a stopped run wastes no id.
UNWIND $rows AS row
MATCH (u:Utterance {number: row[0]})
MERGE (s:Speaker {id: 'S' + row[1]})
ON CREATE SET s.name = s.id, s.number = row[1]
MERGE (u)-[by:SPOKEN_BY]->(s)
SET by.confidence = row[2]
WITH u, s
CALL (u, s) {
  MATCH (u)-[old:SPOKEN_BY]->(other)
  WHERE other <> s
  DELETE old
}
WITH max(s.number) AS last
MATCH (g:Graphmine)
WHERE g.next_speaker <= last
SET g.next_speaker = last + 1
