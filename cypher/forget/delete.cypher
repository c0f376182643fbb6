// Forget, in one transaction, so that no tombstone stands without its deletion.
MATCH (g:Graphmine)
SET g.revision = randomUUID()
WITH g
CALL () {
  UNWIND $hashes AS hash
  CREATE (:Forgotten {name: 'forgotten', hash: hash})
}
CALL () {
  UNWIND $stretches AS row
  CREATE (:Forgotten {name: 'forgotten', hash: row[0], channel: row[1], starts: row[2], ends: row[3]})
}
CALL () {
  UNWIND $decisions AS row
  MATCH (d:Decision {number: row[0]})
  SET d.sides = row[1]
  WITH d WHERE d.sides IS NULL
  DETACH DELETE d
}
CALL () {
  MATCH (u:Utterance) WHERE u.number IN $utterances
  OPTIONAL MATCH (u)-[:HAS_CODEWORD]->(w:Codeword)
  DETACH DELETE w, u
}
CALL () {
  MATCH (s:Speaker) WHERE s.id IN $speakers
  OPTIONAL MATCH (old:RetiredSpeaker)-[:SUCCEEDED_BY*]->(s)
  WITH collect(DISTINCT old) + collect(DISTINCT s) AS nodes
  UNWIND nodes AS node
  DETACH DELETE node
}
CALL () {
  MATCH (r:Recording) WHERE r.id IN $recordings
  DETACH DELETE r
}
CALL () {
  UNWIND $cleared AS row
  MATCH (r:Recording {id: row[0]})
  SET r += row[1]
}
