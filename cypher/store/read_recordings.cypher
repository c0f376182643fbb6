// Every recording. One that only metadata names has no hash and no file.
MATCH (r:Recording)
RETURN
  collect(r.id) AS id,
  collect(coalesce(r.hash, '')) AS hash,
  collect(coalesce(r.path, r.id)) AS path,
  collect(coalesce(r.file, '')) AS file,
  collect(coalesce(r.started_at.epochMillis, NaN)) AS started_at
