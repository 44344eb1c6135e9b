summary: Every stage on 360 model-written support tickets, with short training. These scores are no benchmark.
device: cpu
seeds: 2
variant_seeds: 0
example: demo_tickets
methods: [kmeans, lda, idec, sdcn, cgfn, cgfn_c, tfidf, sbert, rstc_plus, hapl]

.encoder: &encoder {encoder: sentence-transformers/all-MiniLM-L6-v2, max_tokens: 256}
.hapl: &hapl
  <<: *encoder
  finetune: false
  augmenters: {bert: distilbert/distilbert-base-uncased}
  first_labels: neighbours
  head_rate: 2.0e-3
  warmup_steps: 50
  max_steps: 200

method_settings:
  idec: {max_steps: 60}
  sdcn: {epochs: 40}
  cgfn: {neighbours: 10, max_steps: 90}
  cgfn_c: {neighbours: 10}
  sbert: *encoder
  rstc_plus: *hapl
  hapl: *hapl
