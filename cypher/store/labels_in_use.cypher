// Which of graphmine's labels some node carries.
MATCH (n:Recording|Utterance|Speaker|RetiredSpeaker|Community|Codeword|Run|Decision|Forgotten)
WITH n LIMIT 1
UNWIND labels(n) AS label
RETURN label
