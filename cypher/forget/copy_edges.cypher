// Make the rows of read_edges in a new store, between its own nodes.
UNWIND $rows AS row
MATCH (a) WHERE elementId(a) = row[0]
MATCH (b) WHERE elementId(b) = row[1]
CREATE (a)-[e:$(row[2])]->(b)
SET e = row[3]
