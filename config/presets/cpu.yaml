summary: All benchmark sets, whole, with a frozen encoder and fewer seeds and steps where a CPU needs it.
device: cpu
seeds: 3
variant_seeds: 1

.encoder: &encoder {encoder: sentence-transformers/all-MiniLM-L6-v2, max_tokens: 256}
.frozen: &frozen {<<: *encoder, finetune: false, max_steps: 400, restarts: 3}
.hapl: &hapl {<<: *frozen, warmup_steps: 100, settling_steps: 150, head_rate: 2.0e-3}

method_settings:
  cgfn: {max_steps: 1000}
  vae: {max_steps: 1000}
  idec: {max_steps: 300}
  dcec: {pretrain_epochs: 3, pretrain_min_steps: 400, pretrain_batch_size: 32, batch_size: 32, max_steps: 140}
  sdcn: {epochs: 100}
  sdcms: {epochs: 100}
  dsedc: {epochs: 100}
  sedcn: {epochs: 150}
  stc2_lpi: {epochs: 5, restarts: 3}
  self_train: {pretrain_batch_size: 256, pretrain_min_steps: 600, max_steps: 300, restarts: 10}
  sbert: *encoder
  sccl: {<<: *frozen, views: [rb0.1, be0.1]}
  rstc: *hapl
  pota: *hapl
  hapl: *hapl
  hapl_neighbours: *hapl
  rstc_plus: *hapl
  hapl_minus: *hapl
  hapl_noaug: *hapl
  cl: *hapl
  ot_uniform: *hapl
  ot_ma: *hapl
