rule sheet:
    """The sheet is protected, so that no rerun takes away marks that were made in it."""
    input:
        dev=plan.data("socialiqa", "dev"),
        test=plan.data("socialiqa", "test"),
        objects=plan.objects(plan.default_relations(), "dev", "test"),
    output:
        sheet=protected(f"{OUT}/sheet.csv"),
    log:
        f"{OUT}/logs/sheet.log",
    localrule: True
    conda:
        ENV
    params:
        **job("explanations.sheet:write_sheet", lambda w: {"settings": settings.explanations.sheet}),
    shell:
        SHELL


rule labels:
    input:
        source=lambda w: plan.source(settings.explanations.labels),
        dev=plan.data("socialiqa", "dev"),
        test=plan.data("socialiqa", "test"),
    output:
        labels=f"{OUT}/data/labels.jsonl",
        counts=f"{OUT}/counts/labels.jsonl",
    log:
        f"{OUT}/logs/labels.log",
    localrule: True
    conda:
        ENV
    params:
        **job("explanations.sheet:read_labels"),
    shell:
        SHELL


rule judge_reasons:
    input:
        unpack(lambda w: training.judging_inputs(plan, w.name, w.seed)),
    output:
        reasons=f"{OUT}/{SOCIALIQA.file(REASONS)}",
    log:
        f"{OUT}/logs/judge_reasons/{{name}}/seed{{seed}}.log",
    conda:
        ENV
    threads: settings.threads
    resources:
        gpu=GPU,
        mem_mb=growing(8000),
        runtime="1h",
    params:
        **job(
            "explanations.judging:judge_reasons",
            lambda w: {"hardware": settings.hardware},
            unused_modules,
        ),
    shell:
        SHELL


rule explanation_baselines:
    input:
        questions=plan.data("socialiqa", "test"),
        objects=plan.objects(plan.default_relations(), "test"),
    output:
        rule_based=f"{OUT}/rationales/rule.jsonl",
        likelihood=f"{OUT}/rationales/likelihood.jsonl",
    log:
        f"{OUT}/logs/explanation_baselines.log",
    conda:
        ENV
    params:
        **job("explanations.untrained:choose_steps"),
    shell:
        SHELL
