"""What methods read: term weights, neighbours and embeddings, each computed once."""
