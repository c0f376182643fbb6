// The stored codebooks of some utterances, of those that have one.
UNWIND $numbers AS number
MATCH (u:Utterance {number: number})
WHERE u.codebook IS NOT NULL
RETURN collect(number) AS number, collect(u.codebook) AS codebook
