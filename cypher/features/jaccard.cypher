// The common neighbours of utterances $first and $second, as a share of all their neighbours.
MATCH (a:Utterance {id: $first}), (b:Utterance {id: $second})
WITH COLLECT { MATCH (a)-[:SIMILAR]-(z) RETURN DISTINCT z } AS ours,
     COLLECT { MATCH (b)-[:SIMILAR]-(z) RETURN DISTINCT z } AS theirs
WITH size([z IN ours WHERE z IN theirs]) AS common, size(ours) + size(theirs) AS both
RETURN CASE both WHEN 0 THEN 0.0 ELSE toFloat(common) / (both - common) END AS jaccard
