// Utterances that came as vectors, numbered from $first. The counter makes a repeat harmless.
MATCH (g:Graphmine {next_utterance: $first})
SET g.next_utterance = $first + size($ids)
WITH g
UNWIND range(0, size($ids) - 1) AS i
CREATE (:Utterance {number: $first + i, id: $ids[i], name: $ids[i], vector: $vectors[i]})
