# A first run: every stage and every model once, on small model-written data.
threads: 1

notes:
  socialiqa: &note This is a demo on a little model-written data, and its figures mean nothing.
  trip: *note

sources:
  socialiqa: packaged:demo_data/socialiqa
  atomic: packaged:demo_data/atomic
  trip: packaged:demo_data/trip.json
  treebank: packaged:demo_data/treebank

knowledge:
  model: flan_t5_small
  finetune: {epochs: 2, batch_size: 16, learning_rate: 1.0e-3, freeze_embeddings: true}
  relations: [xNeed, xWant, xReact]
  max_tokens: 12

explanations: {judge: minilm}

augment:
  eda: {synonyms: vectors}
  translation:
    out_model: t5_small
    out_prefix: "translate English to French: "
    back_model: flan_t5_small
    back_prefix: "translate French to English: "

graphs:
  parser: treebank
  train_parser: {steps: 100, width: 64}
  vectors: minilm
  make_vectors: {common_words: 2000}

experiments:
  baseline: {model: baseline, encoder: minilm, epochs: 2, learning_rate: 1.0e-4}
  latent: &latent {model: latent, encoder: minilm, epochs: 2, learning_rate: 1.0e-4, compare_to: baseline}
  packed: {<<: *latent, model: packed, head_learning_rate: 3.0e-4}
  tiered: &tiered
    {model: tiered, encoder: minilm, steps: 24, evaluations: 2, batch_size: 2, learning_rate: 1.0e-4}
  tiered_both: {<<: *tiered, augment: [eda, translation], compare_to: tiered}
  gat_simple: {<<: *tiered, graph: simple, compare_to: tiered}
  gat_complex: {<<: *tiered, graph: complex, compare_to: tiered}
  story:
    {model: story, encoder: minilm, epochs: 8, batch_size: 2, learning_rate: 1.0e-4, head_learning_rate: 1.0e-3,
     readers: 2, entities: [gold, parsed]}

benchmarks: {encoder: minilm, stories: 4}
