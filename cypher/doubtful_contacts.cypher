// The least certain contacts: listen to these before you rely on them.
MATCH (a:Speaker)-[contact:SPOKE_WITH]->(b)
WHERE a.ignored IS NULL AND b.ignored IS NULL
WITH a, b, contact ORDER BY contact.confidence, a.number, b.number LIMIT 25
RETURN a.name AS speaker, b.name AS other, contact.confidence AS confidence,
  COLLECT {
    MATCH (a)<-[:SPOKEN_BY]-()-[:IN]->(r)<-[:IN]-()-[:SPOKEN_BY]->(b)
    RETURN DISTINCT r.id AS id ORDER BY id LIMIT 10
  } AS recordings
