// One speaker's utterances, the earliest first, with who else speaks in the recording.
MATCH (s:Speaker {id: $speaker})<-[by:SPOKEN_BY]-(u)
OPTIONAL MATCH (u)-[:IN]->(r)
WITH s, by, u, r ORDER BY r.started_at, r.id, u.number LIMIT $limit
RETURN r.id AS recording, r.started_at.epochMillis AS started_at, u.id AS utterance,
  u.channel AS channel, u.starts[0] AS start, u.ends[-1] AS end, u.seconds AS seconds,
  by.confidence AS confidence,
  COLLECT {
    MATCH (r)<-[:IN]-()-[:SPOKEN_BY]->(other)
    WHERE other <> s AND other.ignored IS NULL
    RETURN DISTINCT other.name AS name ORDER BY name
  } AS others
