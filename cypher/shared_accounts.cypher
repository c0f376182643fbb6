// Accounts on which several voices are heard. It reads the metadata column `account`.
// People who have a role, such as agents, do not count.
MATCH (s:Speaker)<-[:SPOKEN_BY]-(u)
WHERE s.ignored IS NULL AND s.role IS NULL
OPTIONAL MATCH (u)-[:IN]->(r)
WITH DISTINCT coalesce(u.account, r.account) AS account, s ORDER BY s.number
WITH account, collect(s.name) AS speakers
WHERE account IS NOT NULL AND size(speakers) > 1
RETURN account, speakers
ORDER BY size(speakers) DESC, account LIMIT 25
