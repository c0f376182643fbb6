// The names of the properties on recordings and utterances.
MATCH (n:Recording|Utterance)
WITH DISTINCT keys(n) AS keys
UNWIND keys AS key
RETURN collect(DISTINCT key) AS columns
