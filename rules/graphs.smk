rule graphs:
    input:
        targets.graphs(plan),


rule train_parser:
    input:
        treebank=plan.source(settings.graphs.parser),
    output:
        model=directory(f"{OUT}/graphs/parser"),
        counts=f"{OUT}/counts/graphs/parser.jsonl",
    log:
        f"{OUT}/logs/train_parser.log",
    benchmark:
        f"{OUT}/timings/train_parser.tsv"
    conda:
        ENV
    resources:
        mem_mb=growing(8000),
        runtime="2h",
    params:
        **job("graphs.train_parser:train_parser", lambda w: {"settings": settings.graphs.train_parser}),
    shell:
        SHELL


rule make_word_vectors:
    input:
        encoder=plan.source(settings.graphs.vectors),
        pairs=plan.pairs("original"),
    output:
        vectors=directory(f"{OUT}/graphs/word_vectors"),
    log:
        f"{OUT}/logs/make_word_vectors.log",
    conda:
        ENV
    params:
        **job("graphs.encoder_vectors:make_vectors", lambda w: {"settings": settings.graphs.make_vectors}),
    shell:
        SHELL


rule parse:
    """An augmented corpus parses only the sentences that the original lacks."""
    input:
        parser=plan.parser(),
        pairs=lambda w: plan.pairs(w.corpus),
        known=lambda w: plan.graphs([] if w.corpus == "original" else ["original"])["parses"],
    output:
        parses=f"{OUT}/graphs/{{corpus}}/parses.jsonl",
        counts=f"{OUT}/counts/graphs/{{corpus}}/parses.jsonl",
    log:
        f"{OUT}/logs/parse/{{corpus}}.log",
    conda:
        ENV
    threads: settings.threads
    resources:
        mem_mb=growing(8000),
        runtime="1h",
    params:
        **job("graphs.parse:parse", lambda w: {"corpus": w.corpus}),
    shell:
        SHELL


rule select_vectors:
    input:
        source=plan.word_vectors(),
        parses=f"{OUT}/graphs/{{corpus}}/parses.jsonl",
        pairs=lambda w: plan.pairs(w.corpus),
    output:
        vectors=f"{OUT}/graphs/{{corpus}}/vectors.npz",
        counts=f"{OUT}/counts/graphs/{{corpus}}/vectors.jsonl",
    log:
        f"{OUT}/logs/select_vectors/{{corpus}}.log",
    conda:
        ENV
    params:
        **job(
            "graphs.features:select_vectors",
            lambda w: {"corpus": w.corpus, "min_coverage": settings.graphs.min_coverage},
        ),
    shell:
        SHELL


rule find_entities:
    input:
        pairs=plan.data("trip", "test"),
        parses=f"{OUT}/graphs/original/parses.jsonl",
    output:
        found=f"{OUT}/graphs/test_with_parsed_entities.jsonl",
    log:
        f"{OUT}/logs/find_entities.log",
    localrule: True
    conda:
        ENV
    params:
        **job("graphs.entities:with_parsed_entities"),
    shell:
        SHELL
