// The common subgraphs of pairs. Rows are [lower number, higher number, indices of paired words].
UNWIND $rows AS row
MATCH (a:Utterance {number: row[0]}), (b:Utterance {number: row[1]})
WITH row,
  COLLECT { MATCH (a)-[:HAS_CODEWORD]->(w) RETURN w ORDER BY w.index } AS firsts,
  COLLECT { MATCH (b)-[:HAS_CODEWORD]->(w) RETURN w ORDER BY w.index } AS seconds
UNWIND row[2] AS i
WITH firsts[i] AS first, seconds[i] AS second
MERGE (first)-[:PAIRED]->(second)
