// The doubtful utterances, each with its speaker and the other speaker that it may be.
MATCH (u:Utterance)-[by:SPOKEN_BY]->(s:Speaker)
WHERE by.fit IS NOT NULL AND s.ignored IS NULL
OPTIONAL MATCH (:Utterance {number: by.rival})-[:SPOKEN_BY]->(t:Speaker)
WHERE t <> s AND t.ignored IS NULL
RETURN
  collect(u.number) AS number,
  collect(by.fit) AS fit,
  collect(COUNT { (u)-[:IN]->()<-[:IN]-() }) AS partners,
  collect(s.number) AS speaker,
  collect(s.utterances) AS size,
  collect(COUNT { (s)-[:SPOKE_WITH]-() }) AS contacts,
  collect(coalesce(t.number, 0)) AS rival,
  collect(coalesce(t.utterances, 0)) AS rival_size,
  collect(coalesce(by.rival, -1)) AS rival_number,
  collect(coalesce(by.rival_fit, 0.0)) AS rival_fit
