"""The questions that need more than a query: communities, voice search and explanations."""
