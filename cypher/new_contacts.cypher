// The pairs who began to speak most recently. It needs `started_at` in the metadata.
MATCH (a:Speaker)-[contact:SPOKE_WITH]->(b)
WHERE contact.first_at IS NOT NULL AND a.ignored IS NULL AND b.ignored IS NULL
RETURN a.name AS speaker, b.name AS other, contact.first_at AS first_at,
  contact.recordings AS recordings
ORDER BY first_at DESC, a.number, b.number LIMIT 25
