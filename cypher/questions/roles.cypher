// The roles that speakers have.
MATCH (s:Speaker)
RETURN collect(DISTINCT s.role) AS roles
