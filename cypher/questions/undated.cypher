// How many recordings have no date.
MATCH (r:Recording)
RETURN count(r) - count(r.started_at) AS recordings
