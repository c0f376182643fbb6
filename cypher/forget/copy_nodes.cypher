// Make the rows of read_nodes in a new store.
UNWIND $rows AS row
CREATE (n:$(row[1]))
SET n = row[2]
RETURN row[0] AS old, elementId(n) AS new
