// Pairs who never spoke with each other but have contacts in common, the most first.
// A go-between with over 30 contacts says little about any two of them, and is left out.
MATCH (middle:Speaker)
WHERE middle.ignored IS NULL AND 1 < COUNT { (middle)-[:SPOKE_WITH]-() } <= 30
MATCH (a)-[:SPOKE_WITH]-(middle)-[:SPOKE_WITH]-(b)
WHERE a.number < b.number AND a.ignored IS NULL AND b.ignored IS NULL
WITH a, b, collect(middle.name) AS through
WHERE NOT (a)-[:SPOKE_WITH]->(b)
RETURN a.name AS speaker, b.name AS other, through
ORDER BY size(through) DESC, a.number, b.number LIMIT 25
