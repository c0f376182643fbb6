// The edges of utterances that have none yet. Rows are [number, then a list for each column].
UNWIND $rows AS row
MATCH (u:Utterance {number: row[0]})
WHERE NOT (u)-[:SIMILAR]->()
WITH collect([u, row]) AS fresh
UNWIND fresh AS pair
WITH pair[0] AS u, pair[1] AS row
UNWIND range(0, size(row[1]) - 1) AS i
MATCH (other:Utterance {number: row[1][i]})
CREATE (u)-[:SIMILAR {
  rank: i + 1, cosine: row[2][i], snorm: row[3][i], score: row[4][i], probability: row[5][i]
}]->(other)
