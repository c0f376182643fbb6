// Correct the sizes that differ, and drop the communities that are left empty.
MATCH (c:Community)
WITH c, COUNT { (c)<-[:MEMBER_OF]-() } AS speakers
WHERE speakers <> coalesce(c.speakers, -1)
SET c.speakers = speakers
WITH c WHERE speakers = 0
DETACH DELETE c
