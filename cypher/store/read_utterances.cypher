// What a run needs of the utterances in a range of numbers. collect() would drop nulls.
MATCH (u:Utterance)
WHERE $start <= u.number < $stop
OPTIONAL MATCH (u)-[:IN]->(r:Recording)
OPTIONAL MATCH (u)-[by:SPOKEN_BY]->(s:Speaker)
RETURN
  collect(u.number) AS number,
  collect(coalesce(r.id, '')) AS recording,
  collect(coalesce(u.channel, 1)) AS channel,
  collect(coalesce(u.seconds, NaN)) AS seconds,
  collect(coalesce(r.started_at.epochMillis, NaN)) AS started_at,
  collect(coalesce(s.number, 0)) AS speaker,
  collect(coalesce(by.confidence, NaN)) AS confidence
