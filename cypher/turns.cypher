// Who speaks when: every turn, in seconds from the start of its recording.
MATCH (r:Recording)<-[:IN]-(u:Utterance)-[:SPOKEN_BY]->(s:Speaker)
WHERE u.starts IS NOT NULL
UNWIND range(0, size(u.starts) - 1) AS i
RETURN r.id AS recording, u.channel AS channel, u.starts[i] AS start, u.ends[i] AS end,
  s.id AS speaker
ORDER BY recording, start, channel
