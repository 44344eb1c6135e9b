summary: The papers' own encoder and settings, with ten seeds.
device: auto
seeds: 10
variant_seeds: 10
