// How much replayed sound is set aside.
MATCH (r:Recording)
WHERE r.replayed_starts IS NOT NULL
UNWIND range(0, size(r.replayed_starts) - 1) AS i
RETURN count(DISTINCT r) AS recordings, sum(r.replayed_ends[i] - r.replayed_starts[i]) AS seconds
