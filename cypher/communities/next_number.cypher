// The lowest number that no community has had.
MATCH (g:Graphmine)
RETURN coalesce(g.next_community, 1) AS number
