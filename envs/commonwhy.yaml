# For `snakemake --sdm conda`. A test keeps these versions equal to those of pinned.txt.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - accelerate==1.16.0
      - datasets==5.2.0
      - gensim==4.4.0
      - huggingface-hub==2.9.0
      - matplotlib==3.11.2
      - nlpaug==1.1.11
      - nltk==3.10.4
      - numpy==2.4.6
      - pydantic==2.14.4
      - pyyaml==6.0.5
      - requests==2.34.2
      - safetensors==0.8.0
      - scipy==1.17.1
      - sentencepiece==0.2.3
      - stanza==1.15.1
      - tabulate==0.10.0
      - tokenizers==0.23.3
      - torch==2.13.0
      - torch-geometric==2.8.1
      - tqdm==4.70.2
      - transformers==5.27.1
