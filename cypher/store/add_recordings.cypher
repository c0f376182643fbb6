// Audio recordings with their utterances, so that none is ever stored without them.
MATCH (g:Graphmine)
SET g.next_utterance = $next_utterance
WITH g
UNWIND $rows AS row
MERGE (r:Recording {hash: row.hash})
ON CREATE SET r += row.recording, r.name = row.recording.id
WITH r, row
UNWIND row.utterances AS utterance
MERGE (u:Utterance {number: utterance.number})
ON CREATE SET u += utterance, u.name = utterance.id
MERGE (u)-[:IN]->(r)
