// Set speakers' counts. Rows are [speaker, utterances, recordings, seconds].
UNWIND $rows AS row
MATCH (s:Speaker {id: 'S' + row[0]})
SET s.utterances = row[1], s.recordings = row[2], s.seconds = row[3]
