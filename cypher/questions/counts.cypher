// How much the graph holds. Neo4j keeps these counts, so nothing is scanned.
CALL () { MATCH (n:Recording) RETURN count(n) AS recordings }
CALL () { MATCH (n:Utterance) RETURN count(n) AS utterances }
CALL () { MATCH (n:Speaker) RETURN count(n) AS speakers }
CALL () { MATCH (:Speaker)-[c:SPOKE_WITH]->() RETURN count(c) AS contacts }
RETURN recordings, utterances, speakers, contacts
