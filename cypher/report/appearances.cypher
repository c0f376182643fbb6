// Every utterance of a speaker who is not ignored, with its longest turn, as one row of lists.
MATCH (u:Utterance)-[by:SPOKEN_BY]->(s:Speaker) WHERE s.ignored IS NULL
OPTIONAL MATCH (u)-[:IN]->(r:Recording)
WITH u, by, s, r, coalesce(u.starts, []) AS starts, coalesce(u.ends, []) AS ends
WITH u, by, s, r, starts, ends,
  reduce(best = 0, i IN range(1, size(starts) - 1) |
    CASE WHEN ends[i] - starts[i] > ends[best] - starts[best] THEN i ELSE best END) AS longest
ORDER BY u.number
RETURN
  collect(u.id) AS utterance,
  collect(s.id) AS speaker,
  collect(coalesce(by.confidence, NaN)) AS confidence,
  collect(coalesce(u.seconds, NaN)) AS seconds,
  collect(coalesce(r.id, '')) AS recording,
  collect(coalesce(r.started_at.epochMillis, NaN)) AS started_at,
  collect(coalesce(u.channel, 1)) AS channel,
  collect(coalesce(starts[longest], NaN)) AS start,
  collect(coalesce(ends[longest], NaN)) AS end
