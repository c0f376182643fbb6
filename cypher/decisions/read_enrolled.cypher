// The recordings that only `enrol` brought in: 'whole', or 'part' where it took one voice of several.
MATCH (r:Recording)
WHERE r.enrolled IS NOT NULL
RETURN r.id AS id, r.enrolled AS enrolled
