// Give recordings the listed utterances and no others. Codewords describe the old audio, and go.
MATCH (g:Graphmine)
SET g.next_utterance = $next_utterance, g.revision = randomUUID()
WITH g
UNWIND $rows AS row
MATCH (r:Recording {id: row.id})
SET r += row.recording
WITH r, row
CALL (r) {
  MATCH (r)<-[:IN]-(:Utterance)-[:HAS_CODEWORD]->(word)
  DETACH DELETE word
}
CALL (r, row) {
  MATCH (r)<-[:IN]-(old:Utterance)
  WHERE old.starts IS NOT NULL AND NOT old.number IN [new IN row.utterances | new.number]
  DETACH DELETE old
}
UNWIND row.utterances AS utterance
MERGE (u:Utterance {number: utterance.number})
ON CREATE SET u.name = utterance.id
SET u += utterance
MERGE (u)-[:IN]->(r)
