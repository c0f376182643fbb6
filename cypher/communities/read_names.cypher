// The speakers and communities that have a name or a role of their own.
CALL () { MATCH (n:Speaker) RETURN n UNION ALL MATCH (n:Community) RETURN n }
WITH n WHERE n.name <> n.id OR n.role IS NOT NULL
RETURN n.id AS id, nullIf(n.name, n.id) AS name, n.role AS role
