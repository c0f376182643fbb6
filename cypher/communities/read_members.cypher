// Who is in which community, as stored.
MATCH (s:Speaker)-[:MEMBER_OF]->(c:Community)
RETURN collect(s.number) AS speaker, collect(c.number) AS community
