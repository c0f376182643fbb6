// The people with the most contacts. In a call centre or a podcast, these are the agents or hosts.
MATCH (s:Speaker)-[contact:SPOKE_WITH]-(other)
WHERE s.ignored IS NULL AND other.ignored IS NULL
RETURN s.id AS speaker, s.name AS name, s.role AS role, count(other) AS contacts,
  s.recordings AS recordings
ORDER BY contacts DESC, recordings DESC, speaker LIMIT 25
