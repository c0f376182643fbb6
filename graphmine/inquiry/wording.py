"""The ranker's features in an analyst's words, by the kind of evidence that they are."""

FEATURES = {
    "The two voices, compared directly": {
        "cosine": "how alike they are, from -1 to 1",
        "snorm": "how far that is above their likeness to strangers",
        "distance": "how far they are from being each other's best match",
    },
    "Their other matches": {
        "log_rank_min": "the better place that one has among the other's matches (0 is first)",
        "log_rank_max": "the worse of those two places",
        "below_nearest_min": "their likeness, beside the higher of their best matches",
        "below_nearest_max": "their likeness, beside the lower of their best matches",
        "above_last_neighbour": "their likeness, beside their most distant neighbours",
    },
    "The neighbours that they share": {
        "common_neighbours": "how many utterances are near both",
        "jaccard": "the share of their neighbours that is near both",
        "adamic": "the same, counting less for a neighbour that is near everything",
        "mutual_jaccard": "the same, among neighbours that choose them in return",
        "averaged_cosine": "their likeness, once each is blended with its close neighbours",
    },
    "The chains between them": {
        "shortest_path": "how strong the best chain of likely matches is",
        "nsm": "how often a short walk along likely matches leads from one to the other",
    },
    "The speakers that they seem to belong to": {
        "same_speaker_share": "the chance that both belong with one group of utterances",
        "log_same_speaker_share": "the same, on a scale that tells small chances apart",
        "voice_cosine": "how alike the two speakers' average voices are",
        "voice_snorm": "how far that is above their likeness to strangers",
        "certainty": "how well those two average voices are known",
        "certain_voice_cosine": "the average voices' likeness, as far as they are known",
        "certain_voice_snorm": "their lead over strangers, as far as they are known",
        "certain_snorm": "the utterances' own lead over strangers, weighed in that way",
        "close_voices": "whether the average voices are nearly the same",
        "voice_shortfall": "how much less alike those are than one person's would be",
        "shortfall_if_rare": "the same, counting more for speakers who are seldom heard",
        "to_voice_min": "the worse fit of one utterance to the other's speaker",
        "to_voice_max": "the better fit of one utterance to the other's speaker",
        "below_own_voice_min": "the smaller loss if one moved to the other's speaker",
        "below_own_voice_max": "the larger loss if one moved to the other's speaker",
    },
    "The collection as a whole": {
        "few_utterances": "how small it is",
        "separation": "how clearly its voices differ",
    },
}
