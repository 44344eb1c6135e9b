"""Networks, losses, solvers and loops that several methods use."""
