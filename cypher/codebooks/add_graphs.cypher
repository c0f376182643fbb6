// Codebook graphs, for utterances that have none. Rows are [number, words, edges' ends, other ends].
UNWIND $rows AS row
MATCH (u:Utterance {number: row[0]})
WHERE NOT (u)-[:HAS_CODEWORD]->()
CALL (u, row) {
  UNWIND range(0, size(row[1]) - 1) AS i
  CREATE (u)-[:HAS_CODEWORD]->(w:Codeword {index: i, name: i + ' of ' + u.id, centroid: row[1][i]})
  RETURN collect(w) AS words
}
CALL (row, words) {
  UNWIND range(0, size(row[2]) - 1) AS i
  WITH words[row[2][i]] AS low, words[row[3][i]] AS high
  CREATE (low)-[:NEAR]->(high)
}
