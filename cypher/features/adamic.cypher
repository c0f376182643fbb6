// The common neighbours of utterances $first and $second, each weighted by 1 / log(degree).
MATCH (a:Utterance {id: $first}), (b:Utterance {id: $second})
WITH COLLECT {
  MATCH (a)-[:SIMILAR]-(z:Utterance)
  WHERE EXISTS { (z)-[:SIMILAR]-(b) }
  WITH DISTINCT z
  // Two utterances that list each other have two relationships, which are one edge.
  RETURN COUNT { MATCH (z)-[:SIMILAR]-(other) RETURN DISTINCT other }
} AS degrees
RETURN reduce(total = 0.0, degree IN degrees |
  total + 1 / log(CASE WHEN degree < 2 THEN 2 ELSE degree END)) AS adamic
