// The people who have contacts in the most communities besides their own.
MATCH (own:Community)<-[:MEMBER_OF]-(s)-[:SPOKE_WITH]-(other)-[:MEMBER_OF]->(theirs)
WHERE own <> theirs
WITH s, own, other, theirs ORDER BY theirs.number
RETURN s.id AS speaker, s.name AS name, own.name AS community,
  collect(DISTINCT theirs.name) AS reaches, count(other) AS outside_contacts
ORDER BY size(reaches) DESC, outside_contacts DESC, speaker LIMIT 25
