"""Reading files, dataset records and downloads."""
