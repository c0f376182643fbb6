// The utterances that have a doubt stored.
MATCH (u:Utterance)-[by:SPOKEN_BY]->()
WHERE by.fit IS NOT NULL
RETURN collect(u.number) AS number
