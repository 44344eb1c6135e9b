"""Learning from the user: their answers, their own categories, and the rows that are worth asking about."""
