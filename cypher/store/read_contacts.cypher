// Every contact, as stored.
MATCH (a:Speaker)-[c:SPOKE_WITH]->(b:Speaker)
RETURN
  collect(a.number) AS first,
  collect(b.number) AS second,
  collect(coalesce(c.recordings, 0)) AS recordings,
  collect(coalesce(c.seconds, NaN)) AS seconds,
  collect(coalesce(c.first_at.epochMillis, NaN)) AS first_at,
  collect(coalesce(c.last_at.epochMillis, NaN)) AS last_at,
  collect(coalesce(c.confidence, NaN)) AS confidence
