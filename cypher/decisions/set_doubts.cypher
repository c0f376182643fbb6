// Store or clear doubts. Rows are [utterance, fit, rival utterance, the fit with its speaker].
UNWIND $rows AS row
MATCH (:Utterance {number: row[0]})-[by:SPOKEN_BY]->()
SET by.fit = row[1], by.rival = row[2], by.rival_fit = row[3]
