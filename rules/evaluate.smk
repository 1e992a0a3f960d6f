TABLES = targets.tables(plan)


rule evaluate:
    input:
        targets.table_files(plan, *TABLES),


rule tables:
    input:
        records=targets.records(plan),
        gold=targets.gold(plan),
        counts=targets.counts(plan),
    output:
        files=[report(file, "report/table.rst", category="Tables") for file in rules.evaluate.input],
        shown=f"{OUT}/runs/tables.json",
    log:
        f"{OUT}/logs/tables.log",
    conda:
        ENV
    params:
        **job("reporting.tables:write_tables", lambda w: {"preset": settings.preset, "notes": settings.notes}),
    shell:
        SHELL


rule loss_curves:
    input:
        records=targets.records(plan),
    output:
        figures=[report(file, "report/curves.rst", category="Loss curves") for file in targets.figures(plan)],
    log:
        f"{OUT}/logs/loss_curves.log",
    conda:
        ENV
    params:
        **job("reporting.curves:draw_curves"),
    shell:
        SHELL


rule samples:
    input:
        records=targets.records(plan),
        gold=targets.gold(plan),
        rationales=list(rules.explanation_baselines.output) if targets.uses_objects(plan) else [],
    output:
        page=report(f"{OUT}/samples.md", "report/samples.rst", category="Sample explanations"),
    log:
        f"{OUT}/logs/samples.log",
    conda:
        ENV
    params:
        **job("reporting.samples:write_samples"),
    shell:
        SHELL


rule summary:
    input:
        parts=[
            *expand(f"{OUT}/tables/{{table}}.md", table=TABLES),
            *rules.loss_curves.output,
            rules.samples.output.page,
        ],
    output:
        page=f"{OUT}/summary.md",
    log:
        f"{OUT}/logs/summary.log",
    localrule: True
    conda:
        ENV
    params:
        **job("reporting.summary:write_summary"),
    shell:
        SHELL


rule explorer:
    input:
        records=targets.records(plan),
        gold=targets.gold(plan),
        shown=rules.tables.output.shown,
        figures=targets.figures(plan),
    output:
        page=report(f"{OUT}/explorer.html", "report/explorer.rst", category="Explorer"),
    log:
        f"{OUT}/logs/explorer.log",
    conda:
        ENV
    params:
        **job(
            "explorer.page:write_explorer",
            lambda w: {"title": Path(OUT).name, "content": sha256(PACKAGE / "explorer/assets")},
        ),
    shell:
        SHELL


rule report:
    input:
        rules.evaluate.input,
        rules.summary.output,
        rules.explorer.output,
