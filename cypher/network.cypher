// The 15 most frequent contacts, as a picture. A line's number counts the shared recordings.
MATCH (a:Speaker)-[contact:SPOKE_WITH]->(b:Speaker)
WHERE a.ignored IS NULL AND b.ignored IS NULL
RETURN a, contact, b
ORDER BY contact.recordings DESC, a.number, b.number LIMIT 15
