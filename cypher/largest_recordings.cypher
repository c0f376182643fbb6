// The recordings in which the most people speak, such as meetings and conference calls.
MATCH (r:Recording)<-[:IN]-()-[:SPOKEN_BY]->(s)
WHERE s.ignored IS NULL
WITH r, collect(DISTINCT s.name) AS speakers
RETURN r.id AS recording, r.started_at AS started_at, size(speakers) AS people, speakers
ORDER BY people DESC, recording LIMIT 25
