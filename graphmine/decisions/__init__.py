"""What the analyst does to a workspace: correct, enrol, review, change the embedder, forget."""
