# Every official data set and model. A preset, or your own settings, may replace any of them.
sources:
  socialiqa:
    location: https://maartensap.com/social-iqa/data/socialIQa_v1.4.tgz
    checksum: sha256:99a399d50f1a996388e94ab435ba0ceadc6b8ad9d90e6420358c962a4850d217
    licence: CC BY 4.0
  atomic:  # a mirror: the makers publish it on Google Drive
    location: https://huggingface.co/datasets/ontocord/atomic_2020/resolve/8aa3a1e13f5c7c37895c292226e019da81b98801/atomic2020_data-feb2021.zip
    checksum: sha256:47c5f362ab4a3ea58c4962eebfdfd1c5420d3780e74cd3fe09efeef64f941c2b
    licence: CC BY 4.0
  trip:  # no licence is stated
    location: https://raw.githubusercontent.com/sled-group/Verifiable-Coherent-NLU/67ac40274f7eeeccc37069a8b0bbdad54b3ca658/all_data/www_2s_new.json
    checksum: git-blob:d713182619facb0bf8ecd82ceccfa024246f0a45
  numberbatch:  # no checksum is published
    location: https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-en-19.08.txt.gz
    licence: CC BY-SA 4.0
  wordnet:
    location: https://raw.githubusercontent.com/nltk/nltk_data/550b6625bcef1f2abff2ff770a5a0d272c9c6b2a/packages/corpora/wordnet.zip
    checksum: sha256:cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59
    licence: WordNet licence
  stopwords:
    location: https://raw.githubusercontent.com/nltk/nltk_data/550b6625bcef1f2abff2ff770a5a0d272c9c6b2a/packages/corpora/stopwords.zip
    checksum: git-blob:56d35b5d204d64480f71edc0f5f82aebce6730b6
  nltk_tagger:
    location: https://raw.githubusercontent.com/nltk/nltk_data/550b6625bcef1f2abff2ff770a5a0d272c9c6b2a/packages/taggers/averaged_perceptron_tagger_eng.zip
    checksum: git-blob:b792e19546a5711218a05f4029ef17c8d62cd839
  step_labels: packaged:labels/socialiqa.jsonl  # ours, model-labelled
  stanza_english: stanza:en

  comet: mismayil/comet-bart-ai2
  marian_en_es: Helsinki-NLP/opus-mt-en-es
  marian_es_en: Helsinki-NLP/opus-mt-es-en
  deberta_base: microsoft/deberta-base
  bert_base: {location: google-bert/bert-base-uncased, revision: 86b5e0934494bd15c9632b12f734a8a67f723594}
  roberta_base: {location: FacebookAI/roberta-base, revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b}
  roberta_large: {location: FacebookAI/roberta-large, revision: 722cf37b1afa9454edce342e7895e588b6ff1d59}
  deberta_nli: {location: cross-encoder/nli-deberta-v3-large, revision: bab4bc7178836f731dcfd18c06ca9def0a137712}
  minilm: {location: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41}
  mpnet: {location: sentence-transformers/all-mpnet-base-v2, revision: e8c3b32edf5434bc2275fc9bab85f82640a19130}
  bart_base: {location: facebook/bart-base, revision: aadd2ab0ae0c8268c7c9693540e9904811f36177}
  t5_small: {location: google-t5/t5-small, revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4}
  flan_t5_small: {location: google/flan-t5-small, revision: 0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab}
  flan_t5_base: {location: google/flan-t5-base, revision: 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2}
