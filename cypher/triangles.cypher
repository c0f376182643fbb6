// Threes who have all spoken with one another, by the recordings of their weakest tie.
MATCH (a:Speaker)-[ab:SPOKE_WITH]->(b)-[bc:SPOKE_WITH]->(c)<-[ac:SPOKE_WITH]-(a)
WHERE a.ignored IS NULL AND b.ignored IS NULL AND c.ignored IS NULL
UNWIND [ab, bc, ac] AS contact
WITH a, b, c, min(contact.recordings) AS weakest
RETURN [a.name, b.name, c.name] AS speakers, weakest
ORDER BY weakest DESC, a.number, b.number, c.number LIMIT 25
