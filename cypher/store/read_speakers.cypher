// Every speaker's counts, as stored.
MATCH (s:Speaker)
RETURN
  collect(s.number) AS speaker,
  collect(coalesce(s.utterances, 0)) AS utterances,
  collect(coalesce(s.recordings, 0)) AS recordings,
  collect(coalesce(s.seconds, NaN)) AS seconds
