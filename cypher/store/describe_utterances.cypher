// Set metadata on utterances. Rows are [id, properties].
UNWIND $rows AS row
MATCH (n:Utterance {id: row[0]})
SET n += row[1]
