// For each of [speaker, utterance], the surest and longest of the speaker's other utterances.
UNWIND $rows AS row
RETURN COLLECT {
  MATCH (:Speaker {id: 'S' + row[0]})<-[by:SPOKEN_BY]-(u:Utterance)
  WHERE u.number <> row[1]
  RETURN u.number ORDER BY coalesce(by.fit, 1) DESC, u.seconds DESC, u.number LIMIT 1
}[0] AS number
