// The shortest path from utterance $first to $second, where an edge is sqrt(2 - 2 cosine) long.
// Cypher's shortestPath counts hops, so this is Bellman-Ford: each round extends the routes that
// the last one improved. With no path, length and hops are null and the paper's features are 0.
MATCH (:Utterance {id: $first}), (:Utterance {id: $second})
WITH reduce(
  search = {routes: [{id: $first, length: 0.0, hops: 0}], best: null, open: true},
  round IN range(1, COUNT { (:Utterance) }) |
  CASE WHEN NOT search.open THEN search ELSE head(COLLECT {
    WITH COLLECT {
      UNWIND search.routes AS route
      UNWIND [route] + COLLECT {
        WITH route WHERE route.hops = round - 1
        MATCH (:Utterance {id: route.id})-[edge:SIMILAR]-(there)
        WITH route, there, 2 - 2 * edge.cosine AS square
        RETURN {
          id: there.id,
          length: route.length + sqrt(CASE WHEN square < 1e-6 THEN 1e-6 ELSE square END),
          hops: round
        }
      } AS candidate
      WITH candidate WHERE search.best IS NULL OR candidate.length <= search.best.length
      RETURN candidate ORDER BY candidate.id, candidate.length, candidate.hops
    } AS sorted
    // Cypher allows no min() inside reduce(), so the first route to each node is kept.
    WITH [i IN range(0, size(sorted) - 1)
      WHERE i = 0 OR sorted[i].id <> sorted[i - 1].id | sorted[i]] AS routes
    RETURN {
      routes: routes,
      best: head([kept IN routes WHERE kept.id = $second]),
      open: any(kept IN routes WHERE kept.hops = round)
    }
  }) END
) AS finished
WITH finished.best AS found
RETURN found.length AS length, found.hops AS hops,
       coalesce(2 ^ -found.length, 0.0) AS shortest_path_feature,
       coalesce(2 ^ -found.hops, 0.0) AS hops_feature
