// Put codebook scores on a pair's edges. Rows are [number, number, mcs, hybrid, change of score].
UNWIND $rows AS row
MATCH (:Utterance {number: row[0]})-[e:SIMILAR]-(:Utterance {number: row[1]})
SET e.mcs = row[2], e.hybrid = row[3], e.rerank = row[4]
