summary: All benchmark sets, whole, with a frozen encoder and fewer seeds and steps where a CPU needs it.
device: cpu
seeds: 3
variant_seeds: 1
