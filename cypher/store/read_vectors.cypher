// The vectors in a range of numbers.
MATCH (u:Utterance)
WHERE $start <= u.number < $stop
WITH u ORDER BY u.number
RETURN collect(u.number) AS number, collect(u.vector) AS vector
