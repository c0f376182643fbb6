"""Neo4j: the local server, the schema, reads and writes."""
