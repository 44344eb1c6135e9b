"""Time HAPL beside POTA under the cpu preset, each to its own label-free stop, on cached embeddings."""

from workflow_data import Bench

bench = Bench(__doc__, "tweet", 2, ["hapl", "pota"])
hapl, pota = (bench.ours(name, method) for name, method in bench.methods.items())
print(f"HAPL took {hapl[1]:.0f} steps and POTA {pota[1]:.0f}; HAPL has {pota[0] / hapl[0]:.2f} times the speed")
