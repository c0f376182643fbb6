// For each step along $speakers, the recordings in which both speak, the surest first.
UNWIND range(1, size($speakers) - 1) AS step
MATCH (a:Speaker {id: $speakers[step - 1]})-[c:SPOKE_WITH]-(b:Speaker {id: $speakers[step]})
CALL (a, b) {
  MATCH (a)<-[one:SPOKEN_BY]-()-[:IN]->(r)<-[:IN]-()-[other:SPOKEN_BY]->(b)
  RETURN r, max(one.confidence * other.confidence) AS confidence
  ORDER BY confidence DESC, r.started_at, r.id LIMIT $limit
}
RETURN step, a.id AS speaker, nullIf(a.name, a.id) AS name,
  b.id AS contact, nullIf(b.name, b.id) AS contact_name, c.recordings AS recordings,
  r.id AS recording, r.started_at.epochMillis AS started_at, round(confidence, 3) AS confidence
