# Real results on the official data, sized for a CPU.
knowledge:
  share: 0.1
  skip: 0.1  # what packed_plain has seen

explanations:
  labels: step_labels

experiments:
  baseline:
    {model: baseline, encoder: bert_base, epochs: 1, batch_size: 32, learning_rate: 8.0e-5, dropout: false,
     freeze_embeddings: true, freeze_layers: 4, control: true}

  # Most of the learning is done without steps, which need objects for every training question.
  packed_plain: &plain
    model: packed
    encoder: deberta_nli
    relations: []
    share: 0.1
    epochs: 1
    batch_size: 8
    learning_rate: 4.0e-5
    head_learning_rate: 3.0e-4
    dropout: false
    freeze_embeddings: true
    freeze_layers: 14
    test: false
  packed:
    {<<: *plain, relations: null, step_encoder: minilm, start_from: packed_plain, compare_to: packed_plain, share: 0.09,
     learning_rate: 3.0e-5, test: true}

  # Like for like: one small encoder, and both latent models from the same trained baseline.
  baseline_small: &small
    {model: baseline, encoder: minilm, share: 0.4, epochs: 1, batch_size: 16, learning_rate: 1.0e-4, dropout: false,
     freeze_embeddings: true, control: true}
  latent: &latent
    {<<: *small, model: latent, control: false, start_from: baseline_small, compare_to: baseline_small, share: 0.09,
     freeze_layers: 4}
  packed_small:
    {<<: *latent, model: packed, prefix: context, freeze_layers: 0, head_learning_rate: 3.0e-4, compare_to: latent}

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

  # The ablation: one small encoder, and as many steps with augmentation as without.
  tiered: &tiered
    model: tiered
    encoder: minilm
    steps: 1000
    evaluations: 5
    keep: last
    batch_size: 2
    learning_rate: 1.0e-4
    head_learning_rate: 2.0e-4
    seeds: [0, 1, 2]
  tiered_eda: {<<: *tiered, augment: [eda], compare_to: tiered}
  tiered_translation: {<<: *tiered, augment: [translation], compare_to: tiered}
  tiered_both: {<<: *tiered, augment: [eda, translation], compare_to: tiered}
  gat_simple: {<<: *tiered, graph: simple, compare_to: tiered}
  gat_complex: {<<: *tiered, graph: complex, compare_to: tiered}
  gat_shuffled: {<<: *tiered, graph: complex, edges: shuffled, compare_to: gat_complex}

  story_small: &story_small
    {<<: *tiered, model: story, freeze_embeddings: true, freeze_layers: 6, steps: 500, head_learning_rate: 1.0e-3}
  story_small_augmented: {<<: *story_small, augment: [eda, translation], compare_to: story_small}
  story_small_graph: {<<: *story_small, graph: complex, compare_to: story_small}
  story_small_shuffled: {<<: *story_small, graph: complex, edges: shuffled, compare_to: story_small_graph}
