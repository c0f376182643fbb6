// One speaker's turns, in seconds from the start of their recording, with the file to play.
MATCH (:Speaker {id: $speaker})<-[:SPOKEN_BY]-(u)-[:IN]->(r)
UNWIND range(0, size(coalesce(u.starts, [])) - 1) AS i
RETURN r.id AS recording, r.started_at.epochMillis AS started_at, u.id AS utterance,
  u.channel AS channel, u.starts[i] AS start, u.ends[i] AS end, r.file AS file
ORDER BY started_at, recording, start LIMIT $limit
