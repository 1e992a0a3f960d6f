preset: cpu
name: null
threads: 2
hardware: {device: auto, precision: auto}
sources:
  socialiqa: {location: socialiqa/socialIQa_v1.4.repacked.tgz, checksum: null, revision: null, licence: null}
  atomic: {location: atomic2020/atomic2020.partial.zip, checksum: null, revision: null, licence: null}
  trip: {location: trip/www_2s_new.partial.json.gz, checksum: null, revision: null, licence: null}
  numberbatch: {location: 'https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-en-19.08.txt.gz',
    checksum: null, revision: null, licence: CC BY-SA 4.0}
  wordnet: {location: nltk_data/wordnet.zip, checksum: null, revision: null, licence: null}
  stopwords: {location: nltk_data/stopwords.zip, checksum: null, revision: null, licence: null}
  nltk_tagger: {location: nltk_data/averaged_perceptron_tagger_eng.zip, checksum: null, revision: null, licence: null}
  step_labels: {location: 'packaged:labels/socialiqa.jsonl', checksum: null, revision: null, licence: null}
  stanza_english: {location: 'stanza:en', checksum: null, revision: null, licence: null}
  comet: {location: mismayil/comet-bart-ai2, checksum: null, revision: null, licence: null}
  marian_en_es: {location: Helsinki-NLP/opus-mt-en-es, checksum: null, revision: null, licence: null}
  marian_es_en: {location: Helsinki-NLP/opus-mt-es-en, checksum: null, revision: null, licence: null}
  deberta_base: {location: microsoft/deberta-base, checksum: null, revision: null, licence: null}
  bert_base: {location: google-bert/bert-base-uncased, checksum: null, revision: 86b5e0934494bd15c9632b12f734a8a67f723594,
    licence: null}
  roberta_base: {location: FacebookAI/roberta-base, checksum: null, revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b,
    licence: null}
  roberta_large: {location: FacebookAI/roberta-large, checksum: null, revision: 722cf37b1afa9454edce342e7895e588b6ff1d59,
    licence: null}
  deberta_nli: {location: cross-encoder/nli-deberta-v3-large, checksum: null, revision: bab4bc7178836f731dcfd18c06ca9def0a137712,
    licence: null}
  minilm: {location: sentence-transformers/all-MiniLM-L6-v2, checksum: null, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41,
    licence: null}
  mpnet: {location: sentence-transformers/all-mpnet-base-v2, checksum: null, revision: e8c3b32edf5434bc2275fc9bab85f82640a19130,
    licence: null}
  bart_base: {location: facebook/bart-base, checksum: null, revision: aadd2ab0ae0c8268c7c9693540e9904811f36177,
    licence: null}
  t5_small: {location: google-t5/t5-small, checksum: null, revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4, licence: null}
  flan_t5_small: {location: google/flan-t5-small, checksum: null, revision: 0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab,
    licence: null}
  flan_t5_base: {location: google/flan-t5-base, checksum: null, revision: 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2,
    licence: null}
  treebank: {location: ud_english_ewt, checksum: null, revision: null, licence: null}
questions:
  train: null
  dev: null
  test: null
  predict: null
  columns: {question: question, context: null, choices: null, label: null}
  labels: null
stories:
  train: null
  dev: null
  test: null
  predict: null
  columns: {story: story, pair: pair, plausible: plausible, conflict: conflict}
  first_sentence: null
knowledge:
  model: bart_base
  finetune:
    epochs: 1
    steps: null
    evaluations: null
    keep: best
    head_learning_rate: null
    warmup: 0.05
    decay: true
    weight_decay: 0.0
    dropout: false
    freeze_embeddings: true
    freeze_layers: 2
    relations: [xWant, oWant, HasSubEvent, xReact, oReact, Causes, xAttr, xReason, HinderedBy, xIntent, xNeed, isFilledBy,
      isAfter, xEffect, oEffect, isBefore]
    tuples: 32000
    dev_tuples: 480
    learning_rate: 0.00012
    batch_size: 48
    seed: 0
  relations: [xWant, oWant, HasSubEvent, xReact, oReact, Causes, xAttr, xReason, HinderedBy, xIntent, xNeed, isFilledBy,
    isAfter, xEffect, oEffect, isBefore]
  share: 0.09
  skip: 0.1
  shards: 1
  prompt: '{head} {relation} [GEN]'
  max_tokens: 16
  int8: true
explanations:
  labels: step_labels
  judge: mpnet
  matcher: minilm
  sheet: {test: 500, dev: 150, twice: 50}
augment:
  stories: both
  eda: {copies: 3, synonyms: wordnet, replace: 0.4, insert: 0.05, swap: 0.05, delete: 0.05, seed: 0}
  translation: {out_model: t5_small, out_prefix: 'translate English to French: ', back_model: flan_t5_base, back_prefix: 'translate
      French to English: '}
graphs:
  parser: treebank
  train_parser: {steps: 2000, width: 128}
  vectors: minilm
  make_vectors: {common_words: 20000}
  min_coverage: 0.5
experiments:
  baseline:
    epochs: 1
    steps: null
    evaluations: null
    keep: best
    head_learning_rate: null
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: false
    freeze_embeddings: true
    freeze_layers: 4
    model: baseline
    encoder: bert_base
    seeds: [0]
    learning_rate: [8.0e-05]
    batch_size: [32]
    share: 1.0
    test: true
    compare_to: null
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: null
    augment: []
    graph: null
    edges: parse
    entities: [gold]
    layers: null
    losses: no_story
    max_sentences: 7
    readers: 1
  packed_plain:
    epochs: 1
    steps: null
    evaluations: null
    keep: best
    head_learning_rate: 0.0003
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: false
    freeze_embeddings: true
    freeze_layers: 14
    model: packed
    encoder: deberta_nli
    seeds: [0]
    learning_rate: [4.0e-05]
    batch_size: [8]
    share: 0.1
    test: false
    compare_to: null
    relations: []
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: null
    augment: []
    graph: null
    edges: parse
    entities: [gold]
    layers: null
    losses: no_story
    max_sentences: 7
    readers: 1
  packed:
    epochs: 1
    steps: null
    evaluations: null
    keep: best
    head_learning_rate: 0.0003
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: false
    freeze_embeddings: true
    freeze_layers: 14
    model: packed
    encoder: deberta_nli
    seeds: [0]
    learning_rate: [3.0e-05]
    batch_size: [8]
    share: 0.045
    test: true
    compare_to: packed_plain
    relations: null
    object_likelihood: false
    start_from: packed_plain
    step_encoder: minilm
    prefix: both
    control: false
    holdout: null
    augment: []
    graph: null
    edges: parse
    entities: [gold]
    layers: null
    losses: no_story
    max_sentences: 7
    readers: 1
  baseline_small:
    epochs: 1
    steps: null
    evaluations: null
    keep: best
    head_learning_rate: null
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: false
    freeze_embeddings: true
    freeze_layers: 0
    model: baseline
    encoder: minilm
    seeds: [0]
    learning_rate: [0.0001]
    batch_size: [16]
    share: 0.4
    test: true
    compare_to: null
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: true
    holdout: null
    augment: []
    graph: null
    edges: parse
    entities: [gold]
    layers: null
    losses: no_story
    max_sentences: 7
    readers: 1
  latent:
    epochs: 1
    steps: null
    evaluations: null
    keep: best
    head_learning_rate: null
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: false
    freeze_embeddings: true
    freeze_layers: 4
    model: latent
    encoder: minilm
    seeds: [0]
    learning_rate: [0.0001]
    batch_size: [16]
    share: 0.09
    test: true
    compare_to: baseline_small
    relations: null
    object_likelihood: false
    start_from: baseline_small
    step_encoder: null
    prefix: both
    control: false
    holdout: null
    augment: []
    graph: null
    edges: parse
    entities: [gold]
    layers: null
    losses: no_story
    max_sentences: 7
    readers: 1
  packed_small:
    epochs: 1
    steps: null
    evaluations: null
    keep: best
    head_learning_rate: 0.0003
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: false
    freeze_embeddings: true
    freeze_layers: 0
    model: packed
    encoder: minilm
    seeds: [0]
    learning_rate: [0.0001]
    batch_size: [16]
    share: 0.09
    test: true
    compare_to: latent
    relations: null
    object_likelihood: false
    start_from: baseline_small
    step_encoder: null
    prefix: context
    control: false
    holdout: null
    augment: []
    graph: null
    edges: parse
    entities: [gold]
    layers: null
    losses: no_story
    max_sentences: 7
    readers: 1
  story:
    epochs: 8
    steps: null
    evaluations: null
    keep: last
    head_learning_rate: 0.0005
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: true
    freeze_embeddings: true
    freeze_layers: 20
    model: story
    encoder: deberta_nli
    seeds: [0, 1, 2]
    learning_rate: [3.0e-05]
    batch_size: [2]
    share: 1.0
    test: true
    compare_to: null
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: 0.0
    augment: []
    graph: null
    edges: parse
    entities: [gold, parsed]
    layers: 20
    losses: no_story
    max_sentences: 7
    readers: 3
  tiered:
    epochs: 5
    steps: 350
    evaluations: 2
    keep: last
    head_learning_rate: 0.0005
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: true
    freeze_embeddings: true
    freeze_layers: 0
    model: tiered
    encoder: minilm
    seeds: [0, 1, 2]
    learning_rate: [0.0003]
    batch_size: [1]
    share: 1.0
    test: true
    compare_to: null
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: 0.2
    augment: []
    graph: null
    edges: parse
    entities: [gold]
    layers: 2
    losses: no_story
    max_sentences: 7
    readers: 1
  tiered_eda:
    epochs: 5
    steps: 350
    evaluations: 2
    keep: last
    head_learning_rate: 0.0005
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: true
    freeze_embeddings: true
    freeze_layers: 0
    model: tiered
    encoder: minilm
    seeds: [0, 1, 2]
    learning_rate: [0.0003]
    batch_size: [1]
    share: 1.0
    test: true
    compare_to: tiered
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: 0.2
    augment: [eda]
    graph: null
    edges: parse
    entities: [gold]
    layers: 2
    losses: no_story
    max_sentences: 7
    readers: 1
  tiered_translation:
    epochs: 5
    steps: 350
    evaluations: 2
    keep: last
    head_learning_rate: 0.0005
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: true
    freeze_embeddings: true
    freeze_layers: 0
    model: tiered
    encoder: minilm
    seeds: [0, 1, 2]
    learning_rate: [0.0003]
    batch_size: [1]
    share: 1.0
    test: true
    compare_to: tiered
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: 0.2
    augment: [translation]
    graph: null
    edges: parse
    entities: [gold]
    layers: 2
    losses: no_story
    max_sentences: 7
    readers: 1
  tiered_both:
    epochs: 5
    steps: 350
    evaluations: 2
    keep: last
    head_learning_rate: 0.0005
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: true
    freeze_embeddings: true
    freeze_layers: 0
    model: tiered
    encoder: minilm
    seeds: [0, 1, 2]
    learning_rate: [0.0003]
    batch_size: [1]
    share: 1.0
    test: true
    compare_to: tiered
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: 0.2
    augment: [eda, translation]
    graph: null
    edges: parse
    entities: [gold]
    layers: 2
    losses: no_story
    max_sentences: 7
    readers: 1
  gat_simple:
    epochs: 5
    steps: 350
    evaluations: 2
    keep: last
    head_learning_rate: 0.0005
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: true
    freeze_embeddings: true
    freeze_layers: 0
    model: tiered
    encoder: minilm
    seeds: [0, 1, 2]
    learning_rate: [0.0003]
    batch_size: [1]
    share: 1.0
    test: true
    compare_to: tiered
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: 0.2
    augment: []
    graph: simple
    edges: parse
    entities: [gold]
    layers: 2
    losses: no_story
    max_sentences: 7
    readers: 1
  gat_complex:
    epochs: 5
    steps: 350
    evaluations: 2
    keep: last
    head_learning_rate: 0.0005
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: true
    freeze_embeddings: true
    freeze_layers: 0
    model: tiered
    encoder: minilm
    seeds: [0, 1, 2]
    learning_rate: [0.0003]
    batch_size: [1]
    share: 1.0
    test: true
    compare_to: tiered
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: 0.2
    augment: []
    graph: complex
    edges: parse
    entities: [gold]
    layers: 2
    losses: no_story
    max_sentences: 7
    readers: 1
  gat_shuffled:
    epochs: 5
    steps: 350
    evaluations: 2
    keep: last
    head_learning_rate: 0.0005
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: true
    freeze_embeddings: true
    freeze_layers: 0
    model: tiered
    encoder: minilm
    seeds: [0, 1, 2]
    learning_rate: [0.0003]
    batch_size: [1]
    share: 1.0
    test: true
    compare_to: gat_complex
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: 0.2
    augment: []
    graph: complex
    edges: shuffled
    entities: [gold]
    layers: 2
    losses: no_story
    max_sentences: 7
    readers: 1
  story_small:
    epochs: 5
    steps: 500
    evaluations: 5
    keep: last
    head_learning_rate: 0.001
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: true
    freeze_embeddings: true
    freeze_layers: 6
    model: story
    encoder: minilm
    seeds: [0, 1, 2]
    learning_rate: [0.0001]
    batch_size: [2]
    share: 1.0
    test: true
    compare_to: null
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: 0.2
    augment: []
    graph: null
    edges: parse
    entities: [gold]
    layers: null
    losses: no_story
    max_sentences: 7
    readers: 1
  story_small_augmented:
    epochs: 5
    steps: 500
    evaluations: 5
    keep: last
    head_learning_rate: 0.001
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: true
    freeze_embeddings: true
    freeze_layers: 6
    model: story
    encoder: minilm
    seeds: [0, 1, 2]
    learning_rate: [0.0001]
    batch_size: [2]
    share: 1.0
    test: true
    compare_to: story_small
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: 0.2
    augment: [eda, translation]
    graph: null
    edges: parse
    entities: [gold]
    layers: null
    losses: no_story
    max_sentences: 7
    readers: 1
  story_small_graph:
    epochs: 5
    steps: 500
    evaluations: 5
    keep: last
    head_learning_rate: 0.001
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: true
    freeze_embeddings: true
    freeze_layers: 6
    model: story
    encoder: minilm
    seeds: [0, 1, 2]
    learning_rate: [0.0001]
    batch_size: [2]
    share: 1.0
    test: true
    compare_to: story_small
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: 0.2
    augment: []
    graph: complex
    edges: parse
    entities: [gold]
    layers: null
    losses: no_story
    max_sentences: 7
    readers: 1
  story_small_shuffled:
    epochs: 5
    steps: 500
    evaluations: 5
    keep: last
    head_learning_rate: 0.001
    warmup: 0.1
    decay: true
    weight_decay: 0.0
    dropout: true
    freeze_embeddings: true
    freeze_layers: 6
    model: story
    encoder: minilm
    seeds: [0, 1, 2]
    learning_rate: [0.0001]
    batch_size: [2]
    share: 1.0
    test: true
    compare_to: story_small_graph
    relations: null
    object_likelihood: false
    start_from: null
    step_encoder: null
    prefix: both
    control: false
    holdout: 0.2
    augment: []
    graph: complex
    edges: shuffled
    entities: [gold]
    layers: null
    losses: no_story
    max_sentences: 7
    readers: 1
run: [baseline, packed_plain, packed, baseline_small, latent, packed_small, story, tiered, tiered_eda, tiered_translation,
  tiered_both, gat_simple, gat_complex, gat_shuffled, story_small, story_small_augmented, story_small_graph, story_small_shuffled]
notes: {socialiqa: 'Stand-in: for COMET, BART-base tuned on 32,000 tuples of a partial copy of ATOMIC-2020. baseline
    is BERT-base, with its top eight layers trained for one epoch. packed is DeBERTa-v3-large tuned for NLI, on
    14.5% of the training questions. baseline_small is MiniLM-L6 on 40%; latent and packed_small start from it,
    and see the same 3,007. Labels are model-labelled.', trip: 'Stand-ins: 20 training and 322 dev pairs, pooled,
    for the 799 training pairs; MiniLM-L6 for RoBERTa-large in all but story (in tiered and gat rows, two of its
    layers, trained for just 350 pairs); a parser trained on UD EWT for Stanza''s; vectors made by MiniLM for Numberbatch;
    T5 models through French for Marian through Spanish.'}
benchmarks:
  encoder: roberta_base
  stories: 8
  questions: 8
  objects: 512
  inputs: [1, 100]
  released_objects: atomic2020/released_bart_generations.jsonl.gz
