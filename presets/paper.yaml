# The two papers' own settings, on the official data. This needs a GPU.
hardware: {device: gpu}

knowledge:
  relations: [
    xWant, oWant, HasSubEvent, xReact, oReact, Causes, xAttr, xReason, HinderedBy, xIntent, xNeed, isFilledBy,
    isAfter, xEffect, oEffect, isBefore, AtLocation, CapableOf, Desires, HasProperty, MadeUpOf, NotDesires,
    ObjectUse,
  ]

explanations:
  labels: step_labels

augment:
  stories: implausible

experiments:
  baseline:
    model: baseline
    encoder: bert_base
    epochs: 5
    learning_rate: [5.0e-6, 1.0e-5, 3.0e-5, 5.0e-5]
    batch_size: [1, 2, 3, 4, 8]
    control: true
  latent:
    {model: latent, encoder: bert_base, epochs: 5, learning_rate: 1.0e-5, batch_size: [1, 2, 3],
     compare_to: baseline}
  packed:
    {model: packed, encoder: deberta_nli, step_encoder: minilm, epochs: 2, batch_size: 16, learning_rate: 1.0e-5,
     head_learning_rate: 1.0e-4, compare_to: latent}

  tiered: &tiered
    model: tiered
    encoder: roberta_large
    losses: no_story
    epochs: 10
    batch_size: 1
    learning_rate: 1.0e-5
    warmup: 0
    decay: false
    seeds: [22]
  tiered_all_losses: {<<: *tiered, losses: all, compare_to: tiered}
  tiered_no_conflict: {<<: *tiered, losses: no_conflict, learning_rate: 5.0e-6, compare_to: tiered}
  tiered_no_states: {<<: *tiered, losses: no_states, learning_rate: 1.0e-6, compare_to: tiered}
  tiered_eda: {<<: *tiered, epochs: 5, augment: [eda], compare_to: tiered}
  tiered_translation: {<<: *tiered, epochs: 5, augment: [translation], compare_to: tiered}
  tiered_both: {<<: *tiered, epochs: 5, augment: [eda, translation], compare_to: tiered}
  gat_simple: {<<: *tiered, graph: simple, compare_to: tiered}
  gat_simple_deberta: {<<: *tiered, encoder: deberta_base, graph: simple, compare_to: gat_simple}
  gat_complex: {<<: *tiered, graph: complex, compare_to: tiered}

  story:
    model: story
    encoder: deberta_nli
    layers: 20
    freeze_embeddings: true
    freeze_layers: 20
    readers: 3
    epochs: 8
    keep: last
    batch_size: 2
    learning_rate: 3.0e-5  # of any layers that you unfreeze
    head_learning_rate: 5.0e-4
    seeds: [0, 1, 2]
    entities: [gold, parsed]
    compare_to: tiered
