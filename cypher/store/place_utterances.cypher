// Put utterances that came as vectors into recordings. Rows are [utterance, recording, channel].
UNWIND $rows AS row
MATCH (u:Utterance {id: row[0]})
MERGE (r:Recording {id: row[1]})
ON CREATE SET r.name = r.id
MERGE (u)-[:IN]->(r)
SET u.channel = row[2]
WITH u, r
MATCH (u)-[old:IN]->(other)
WHERE other <> r
DELETE old
