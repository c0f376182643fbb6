// How many utterances are SIMILAR to both $first and $second.
MATCH (a:Utterance {id: $first}), (b:Utterance {id: $second})
RETURN COUNT {
  MATCH (a)-[:SIMILAR]-(z:Utterance)
  WHERE EXISTS { (z)-[:SIMILAR]-(b) }
  RETURN DISTINCT z
} AS common_neighbours
