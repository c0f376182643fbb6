// The utterances of some recordings, with their turns.
UNWIND $ids AS recording
MATCH (u:Utterance)-[:IN]->(:Recording {id: recording})
WHERE u.starts IS NOT NULL
RETURN recording, u.id AS id, u.number AS number, u.channel AS channel,
  u.starts AS starts, u.ends AS ends
ORDER BY number
