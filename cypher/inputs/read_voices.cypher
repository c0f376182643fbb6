// How many utterance ids each of some recordings has given out.
MATCH (r:Recording)
WHERE r.id IN $ids
RETURN collect(r.id) AS id, collect(coalesce(r.voices, 0)) AS voices
