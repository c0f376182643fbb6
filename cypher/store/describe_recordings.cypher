// Set metadata on recordings. Rows are [id, properties].
UNWIND $rows AS row
MATCH (n:Recording {id: row[0]})
SET n += row[1]
