// Delete those of some recordings that only `enrol` brought in.
MATCH (g:Graphmine), (r:Recording)
WHERE r.id IN $ids AND r.enrolled IS NOT NULL
SET g.revision = randomUUID()
WITH r
OPTIONAL MATCH (r)<-[:IN]-(u:Utterance)
OPTIONAL MATCH (u)-[:HAS_CODEWORD]->(w:Codeword)
DETACH DELETE w, u, r
