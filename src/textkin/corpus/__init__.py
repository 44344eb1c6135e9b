"""The datasets of the workflow: their records, downloads and prepared form."""
