// Put speakers into communities. Rows are [community, its new speakers].
UNWIND $rows AS row
MERGE (c:Community {id: 'C' + row[0]})
ON CREATE SET c.name = c.id, c.number = row[0]
WITH c, row
CALL (c, row) {
  UNWIND row[1] AS number
  MATCH (s:Speaker {id: 'S' + number})
  OPTIONAL MATCH (s)-[old:MEMBER_OF]->(:Community)
  DELETE old
  WITH DISTINCT s, c
  CREATE (s)-[:MEMBER_OF]->(c)
}
WITH max(c.number) AS last
MATCH (g:Graphmine)
WHERE coalesce(g.next_community, 1) <= last
SET g.next_community = last + 1
