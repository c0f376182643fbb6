"""From ranked pairs to people: clustering, lasting identities and contacts."""
