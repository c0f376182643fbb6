// Recordings that only metadata had named, and that a later table has emptied.
MATCH (r:Recording)
WHERE r.hash IS NULL AND NOT (r)--()
DELETE r
