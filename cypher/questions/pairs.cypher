// The best pairs of utterances. Where each lists the other, the pair stands once.
MATCH (a:Utterance)-[e:SIMILAR]->(b:Utterance)
WITH a, e, b ORDER BY e.score DESC LIMIT 2 * $limit
WHERE NOT EXISTS {
  (b)-[back:SIMILAR]->(a)
  WHERE back.score > e.score OR (back.score = e.score AND b.number < a.number)
}
WITH a, e, b ORDER BY e.score DESC, a.number, b.number LIMIT $limit
RETURN a.id AS utterance, b.id AS other, e.rank AS rank, e.cosine AS cosine, e.snorm AS snorm,
  e.mcs AS mcs, e.hybrid AS hybrid, e.rerank AS rerank, e.score AS score,
  e.probability AS probability,
  EXISTS { (a)-[:SPOKEN_BY]->(:Speaker)<-[:SPOKEN_BY]-(b) } AS same_speaker
