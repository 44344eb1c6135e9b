"""Reading users' files as tables, and writing results without losing anything."""
