// One utterance's best pairs.
MATCH (a:Utterance {id: $utterance})-[e:SIMILAR]->(b:Utterance)
WITH a, e, b ORDER BY e.rank LIMIT $limit
RETURN a.id AS utterance, b.id AS other, e.rank AS rank, e.cosine AS cosine, e.snorm AS snorm,
  e.mcs AS mcs, e.hybrid AS hybrid, e.rerank AS rerank, e.score AS score,
  e.probability AS probability,
  EXISTS { (a)-[:SPOKEN_BY]->(:Speaker)<-[:SPOKEN_BY]-(b) } AS same_speaker
