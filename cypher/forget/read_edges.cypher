// Every edge.
MATCH (a)-[e]->(b)
RETURN elementId(a), elementId(b), type(e), properties(e)
