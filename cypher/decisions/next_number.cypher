// The lowest number that no decision has had.
MATCH (g:Graphmine)
RETURN coalesce(g.next_decision, 1) AS number
