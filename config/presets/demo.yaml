summary: Every stage on 360 model-written support tickets, with short training. These scores are no benchmark.
device: cpu
seeds: 3
variant_seeds: 0
example: demo_tickets
methods: [kmeans, idec, cgfn, cgfn_c, tfidf, sbert, rstc_plus, hapl, kin]

.encoder: &encoder {encoder: sentence-transformers/all-MiniLM-L6-v2, max_tokens: 256}
.frozen: &frozen {<<: *encoder, finetune: false, max_steps: 200, augmenters: {bert: distilbert/distilbert-base-uncased}}
.hapl: &hapl {<<: *frozen, warmup_steps: 50, head_rate: 2.0e-3}
.cgfn: &cgfn {neighbours: 10}

# Methods that are not listed above run when `methods` names them.
method_settings:
  idec: {max_steps: 60}
  dcec: {pretrain_epochs: 20, max_steps: 60}
  cgfn: {<<: *cgfn, max_steps: 90}
  cgfn_c: *cgfn
  cgfn_r: *cgfn
  vae: {max_steps: 90}
  sbert: *encoder
  sccl: *frozen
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
