rule data:
    input:
        targets.data(plan),


rule download:
    """The only rule that uses the network."""
    output:
        folder=directory(f"{OUT}/sources/{{source}}"),
    log:
        f"{OUT}/logs/download/{{source}}.log",
    localrule: True
    conda:
        ENV
    params:
        **job(
            "data.download:download",
            lambda w: plan.sources.identity(w.source),
            places=lambda w: plan.sources.place(w.source),
        ),
    shell:
        SHELL


rule convert:
    input:
        download=f"{OUT}/sources/{{dataset}}",
    output:
        train=plan.official("{dataset}", "train"),
        dev=plan.official("{dataset}", "dev"),
        test=plan.official("{dataset}", "test"),
        counts=f"{OUT}/counts/data/{{dataset}}.jsonl",
    log:
        f"{OUT}/logs/convert/{{dataset}}.log",
    conda:
        ENV
    params:
        **job("data.convert:convert", lambda w: {"name": w.dataset}),
    shell:
        SHELL


rule hold_out:
    input:
        official=[plan.data("trip", "train"), plan.data("trip", "dev")],
    output:
        train=plan.data("trip", "train", "holdout{holdout}"),
        dev=plan.data("trip", "dev", "holdout{holdout}"),
    log:
        f"{OUT}/logs/hold_out/{{holdout}}.log",
    localrule: True
    conda:
        ENV
    params:
        **job("data.trip:pool", lambda w: {"holdout": float(w.holdout)}),
    shell:
        SHELL
