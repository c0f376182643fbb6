// Utterances by id or number, by their recording's hash or id, or by their speaker's id.
CALL () {
  MATCH (u:Utterance) WHERE u.id IN $ids RETURN u
  UNION
  MATCH (u:Utterance) WHERE u.number IN $numbers RETURN u
  UNION
  MATCH (r:Recording)<-[:IN]-(u:Utterance) WHERE r.hash IN $hashes RETURN u
  UNION
  MATCH (r:Recording)<-[:IN]-(u:Utterance) WHERE r.id IN $recordings RETURN u
  UNION
  MATCH (s:Speaker)<-[:SPOKEN_BY]-(u:Utterance) WHERE s.id IN $speakers RETURN u
}
OPTIONAL MATCH (u)-[:IN]->(r:Recording)
OPTIONAL MATCH (u)-[:SPOKEN_BY]->(s:Speaker)
RETURN u.number AS number, u.id AS id, s.number AS speaker, r.id AS recording, r.hash AS hash,
  r.file AS file, coalesce(u.channel, 1) AS channel,
  coalesce(u.starts, []) AS starts, coalesce(u.ends, []) AS ends
ORDER BY number
