// The strongest contacts, as a picture for Neo4j Browser.
MATCH (a:Speaker)-[contact:SPOKE_WITH]->(b:Speaker)
RETURN a, contact, b
ORDER BY contact.recordings DESC LIMIT 100
