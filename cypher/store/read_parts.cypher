// Utterances that diarization nearly split, with the parts that it proposed.
MATCH (u:Utterance)
WHERE u.parts IS NOT NULL
RETURN u.number AS number, u.parts AS parts
ORDER BY number
