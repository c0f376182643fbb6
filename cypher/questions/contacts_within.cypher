// Contacts counted over the recordings from $since and before $until; of $speaker, unless null.
CALL () {
  MATCH (r:Recording) WHERE $speaker IS NULL RETURN r
  UNION ALL
  MATCH (:Speaker {id: $speaker})<-[:SPOKEN_BY]-()-[:IN]->(r) RETURN DISTINCT r
}
WITH r, r.started_at.epochMillis AS at
WHERE $since <= at < $until
MATCH (r)<-[:IN]-(u)-[by:SPOKEN_BY]->(s)
WHERE s.ignored IS NULL AND (s.id = $speaker OR NOT coalesce(s.role, '') IN $roles)
WITH r, at, s, max(by.confidence) AS confidence, sum(u.seconds) AS seconds
WITH r, at, collect({node: s, confidence: confidence, seconds: seconds}) AS voices
UNWIND voices AS one
UNWIND voices AS other
WITH at, one, other, one.node AS a, other.node AS b
WHERE CASE WHEN $speaker IS NULL THEN a.number < b.number ELSE a.id = $speaker AND a <> b END
WITH a, b, count(*) AS recordings, sum(one.seconds + other.seconds) AS seconds,
  min(at) AS first_at, max(at) AS last_at, max(one.confidence * other.confidence) AS confidence
ORDER BY recordings DESC, a.number, b.number LIMIT $limit
RETURN a.id AS speaker, nullIf(a.name, a.id) AS name,
  b.id AS contact, nullIf(b.name, b.id) AS contact_name,
  recordings, CASE WHEN seconds > 0 THEN round(seconds, 3) END AS seconds,
  first_at, last_at, round(confidence, 3) AS confidence
