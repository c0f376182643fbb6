// Set speakers' properties. Rows are [speaker, properties], and null removes one.
UNWIND $rows AS row
MATCH (s:Speaker {id: 'S' + row[0]})
SET s += row[1]
