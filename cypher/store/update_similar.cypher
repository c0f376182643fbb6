// Bring utterances' edges up to date, in place. Rows are as in add_similar.
UNWIND $rows AS row
MATCH (u:Utterance {number: row[0]})
CALL (u, row) {
  MATCH (u)-[old:SIMILAR]->(other)
  WHERE NOT other.number IN row[1]
  DELETE old
}
UNWIND range(0, size(row[1]) - 1) AS i
MATCH (other:Utterance {number: row[1][i]})
MERGE (u)-[e:SIMILAR]->(other)
SET e.rank = i + 1, e.cosine = row[2][i], e.snorm = row[3][i], e.score = row[4][i],
  e.probability = row[5][i]
REMOVE e.mcs, e.hybrid, e.rerank
