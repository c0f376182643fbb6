// The utterances that have a codebook and no Codeword nodes.
MATCH (u:Utterance)
WHERE u.codebook IS NOT NULL AND NOT (u)-[:HAS_CODEWORD]->()
RETURN collect(u.number) AS number
