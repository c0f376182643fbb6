// The unnamed people who spoke with the most people whom you have named: whom to identify next.
MATCH (named:Speaker)-[contact:SPOKE_WITH]-(s)
WHERE named.name <> named.id AND s.name = s.id AND named.ignored IS NULL AND s.ignored IS NULL
WITH s, named, contact ORDER BY named.name
RETURN s.id AS speaker, collect(named.name) AS spoke_with, sum(contact.recordings) AS recordings
ORDER BY size(spoke_with) DESC, recordings DESC, speaker LIMIT 25
