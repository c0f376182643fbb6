// Disown every cache, before a stored utterance changes or goes.
MATCH (g:Graphmine)
SET g.revision = randomUUID()
