// The contacts among speakers who are not ignored and have none of $roles.
MATCH (a:Speaker)-[c:SPOKE_WITH]->(b:Speaker)
WHERE a.ignored IS NULL AND b.ignored IS NULL
  AND NOT coalesce(a.role, '') IN $roles AND NOT coalesce(b.role, '') IN $roles
RETURN collect(a.number) AS first, collect(b.number) AS second,
  collect(coalesce(c.recordings, 1)) AS recordings
