// The codebook graphs of utterances $first and $second with their pairing, as a picture for Browser.
// A re-ranked pair has them. For any other, run `graphmine codebooks FIRST SECOND`.
MATCH (u:Utterance)-[:HAS_CODEWORD]->(codeword)
WHERE u.id IN [$first, $second]
RETURN codeword,
  [near = (codeword)-[:NEAR]->() | near] AS near,
  [pair = (codeword)-[:PAIRED]->(partner)
    WHERE EXISTS { (partner)<-[:HAS_CODEWORD]-(other WHERE other.id IN [$first, $second]) }
    | pair] AS paired
ORDER BY u.id, codeword.index
