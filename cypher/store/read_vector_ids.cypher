// The utterances that came as vectors, and where metadata has put each.
MATCH (u:Utterance)
WHERE u.starts IS NULL
OPTIONAL MATCH (u)-[:IN]->(r:Recording)
RETURN
  collect(u.id) AS id,
  collect(u.number) AS number,
  collect(coalesce(r.id, '')) AS recording,
  collect(coalesce(u.channel, 0)) AS channel
