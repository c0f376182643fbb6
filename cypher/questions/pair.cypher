// What is stored on the edge between two utterances; the first one's edge, where there are two.
MATCH (a:Utterance {number: $first})-[e:SIMILAR]-(:Utterance {number: $second})
RETURN properties(e) AS edge
ORDER BY startNode(e) = a DESC LIMIT 1
