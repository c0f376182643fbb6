// Note where files are now. Rows are [hash, file].
UNWIND $rows AS row
MATCH (r:Recording {hash: row[0]})
SET r.file = row[1]
