// Store a decision.
MATCH (g:Graphmine)
SET g.next_decision = $number + 1
MERGE (d:Decision {number: $number})
ON CREATE SET d += $facts, d.name = $number + ': ' + $facts.kind, d.made_at = datetime()
