// Leave utterances with no speaker. Rows are their numbers.
UNWIND $rows AS number
MATCH (:Utterance {number: number})-[by:SPOKEN_BY]->()
DELETE by
