// Pairs who spoke at least three times, and not in the collection's last 30 days.
MATCH (r:Recording)
WITH max(r.started_at) AS latest
MATCH (a:Speaker)-[contact:SPOKE_WITH]->(b)
WHERE contact.recordings >= 3 AND contact.last_at < latest - duration({days: 30})
  AND a.ignored IS NULL AND b.ignored IS NULL
RETURN a.name AS speaker, b.name AS other, contact.recordings AS recordings,
  contact.last_at AS last_at, duration.inDays(contact.last_at, latest).days AS quiet_days
ORDER BY recordings DESC, a.number, b.number LIMIT 25
