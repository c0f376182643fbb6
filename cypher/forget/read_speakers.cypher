// Speakers by id, with the names of the retired ids that lead to them.
MATCH (s:Speaker)
WHERE s.id IN $ids
RETURN s.id AS id, nullIf(s.name, s.id) AS name, s.utterances AS utterances,
  COLLECT {
    MATCH (old:RetiredSpeaker)-[:SUCCEEDED_BY*]->(s) WHERE old.name <> old.id RETURN old.name
  } AS earlier_names
ORDER BY s.number
