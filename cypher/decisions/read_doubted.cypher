// Those among some utterances that have a doubt stored.
UNWIND $numbers AS number
MATCH (:Utterance {number: number})-[by:SPOKEN_BY]->()
WHERE by.fit IS NOT NULL
RETURN collect(number) AS number
