"""What the Snakemake rules call: settings, the plan of jobs, and the jobs."""
