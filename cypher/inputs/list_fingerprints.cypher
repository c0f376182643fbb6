// The recordings that have a fingerprint, the latest first, with the seconds of all their channels.
MATCH (r:Recording)
WHERE r.fingerprint IS NOT NULL
WITH r ORDER BY r.arrival DESC
RETURN collect(r.id) AS id, collect(r.seconds * r.channels) AS seconds
