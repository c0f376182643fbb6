// The numbers of those among some utterance ids that are stored.
UNWIND $ids AS id
MATCH (u:Utterance {id: id})
RETURN collect(id) AS id, collect(u.number) AS number
