// Every utterance with its recording and its speaker.
MATCH (u:Utterance)
OPTIONAL MATCH (u)-[:IN]->(r:Recording)
OPTIONAL MATCH (u)-[by:SPOKEN_BY]->(s:Speaker)
RETURN u.id AS utterance, r.id AS recording, s.id AS speaker, nullIf(s.name, s.id) AS name,
  by.confidence AS confidence
ORDER BY u.number
