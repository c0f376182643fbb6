// N-step Markov: the visits to $second of a 15-step walk from $first, averaged with the way back.
// The walks are too many to match, so their chances are summed at each utterance after each step.
// An edge is taken in proportion to its length, sqrt(2 - 2 cosine), as in Karam et al.
MATCH (a:Utterance {id: $first}), (b:Utterance {id: $second})
UNWIND [[a.id, b.id], [b.id, a.id]] AS ends
WITH reduce(walk = {places: [{id: ends[0], chance: 1.0}], visits: 0.0}, step IN range(1, 15) |
  head(COLLECT {
    WITH COLLECT {
      UNWIND walk.places AS place
      WITH place.id AS here, place.chance AS chance
      WITH chance, COLLECT {
        MATCH (:Utterance {id: here})-[edge:SIMILAR]-(there)
        // Two utterances that list each other have two relationships, which are one edge.
        WITH there.id AS id, 2 - 2 * edge.cosine AS square ORDER BY id, square
        RETURN {id: id, length: sqrt(CASE WHEN square < 1e-6 THEN 1e-6 ELSE square END)}
      } AS listed
      WITH chance, [i IN range(0, size(listed) - 1)
        WHERE i = 0 OR listed[i].id <> listed[i - 1].id | listed[i]] AS moves
      WITH chance, moves, reduce(added = 0.0, move IN moves | added + move.length) AS total
      UNWIND moves AS move
      WITH move.id AS id, chance * move.length / total AS share ORDER BY id
      RETURN {id: id, chance: share}
    } AS flows
    // Cypher allows no sum() inside reduce(), so each run of one node's flows is added up.
    WITH flows, [i IN range(0, size(flows))
      WHERE i IN [0, size(flows)] OR flows[i].id <> flows[i - 1].id] AS cuts
    WITH [run IN range(1, size(cuts) - 1) | {
      id: flows[cuts[run - 1]].id,
      chance: reduce(added = 0.0, i IN range(cuts[run - 1], cuts[run] - 1) | added + flows[i].chance)
    }] AS places
    WITH places, [place IN places WHERE place.id = ends[1] | place.chance] AS arrived
    RETURN {places: places, visits: walk.visits + coalesce(head(arrived), 0.0)}
  })
) AS finished
RETURN avg(finished.visits) AS nsm
