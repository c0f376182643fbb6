// The surest of the shortest chains from $first to $second that pass nobody with one of $roles.
// Hubs can give millions of chains of one length, so only a thousand are compared.
MATCH (a:Speaker {id: $first}), (b:Speaker {id: $second})
MATCH chain = allShortestPaths((a)-[:SPOKE_WITH*]-(b))
WHERE all(s IN nodes(chain) WHERE
  s.ignored IS NULL AND (s.id IN [$first, $second] OR NOT coalesce(s.role, '') IN $roles))
WITH chain LIMIT 1000
RETURN [s IN nodes(chain) | s.id] AS speakers
ORDER BY reduce(p = 1.0, c IN relationships(chain) | p * c.confidence) DESC,
  reduce(n = 0, c IN relationships(chain) | n + c.recordings) DESC, speakers
LIMIT 1
