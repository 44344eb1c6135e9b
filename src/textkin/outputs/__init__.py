"""A model with its rows, and the tables, record and folder that show them."""
