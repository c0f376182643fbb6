// One utterance's codewords in order, each with the later ones that it is near.
MATCH (:Utterance {id: $utterance})-[:HAS_CODEWORD]->(w:Codeword)
RETURN w.centroid AS centroid, [(w)-[:NEAR]->(other) | other.index] AS near
ORDER BY w.index
