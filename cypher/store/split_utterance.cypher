// Split an utterance. It becomes its first part, and the others are new to its recording.
MATCH (g:Graphmine)
MATCH (u:Utterance {number: $number})-[:IN]->(r:Recording)
WHERE u.parts IS NOT NULL
WITH g, u, r, g.next_utterance AS number, r.voices AS voices
SET u += $parts[0], g.next_utterance = number + size($parts) - 1, r.voices = voices + size($parts) - 1
REMOVE u.parts
FOREACH (word IN [(u)-[:HAS_CODEWORD]->(w) | w] | DETACH DELETE word)
WITH u, r, number, voices
UNWIND range(1, size($parts) - 1) AS i
CREATE (new:Utterance {number: number + i - 1, id: r.id + '#' + (voices + i)})-[:IN]->(r)
SET new += $parts[i], new.name = new.id, new.channel = u.channel
