// Make ordinary recordings of those, among some, that only `enrol` had brought in.
// Where it took one voice of several, the file is due to be embedded again.
UNWIND $rows AS hash
MATCH (r:Recording {hash: hash})
WHERE r.enrolled IS NOT NULL
SET r.stale = CASE r.enrolled WHEN 'part' THEN true ELSE r.stale END
REMOVE r.enrolled
