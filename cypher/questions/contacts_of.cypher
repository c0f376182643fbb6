// Whom one speaker spoke with, the most frequent first, without those who have $roles.
MATCH (a:Speaker {id: $speaker})-[c:SPOKE_WITH]-(b)
WHERE a.ignored IS NULL AND b.ignored IS NULL AND NOT coalesce(b.role, '') IN $roles
WITH a, b, c ORDER BY c.recordings DESC, b.number LIMIT $limit
RETURN a.id AS speaker, nullIf(a.name, a.id) AS name,
  b.id AS contact, nullIf(b.name, b.id) AS contact_name,
  c.recordings AS recordings, c.seconds AS seconds,
  c.first_at.epochMillis AS first_at, c.last_at.epochMillis AS last_at, c.confidence AS confidence
