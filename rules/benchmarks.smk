rule benchmarks:
    input:
        expand(f"{OUT}/tables/speed.{{format}}", format=FORMATS),


rule time_story_models:
    """It takes every core, so that nothing else runs beside it."""
    input:
        encoder=plan.source(settings.benchmarks.encoder),
        train=[plan.data("trip", "train"), plan.data("trip", "dev")],
        test=plan.data("trip", "test"),
    output:
        files=[report(file, "report/table.rst", category="Tables") for file in rules.benchmarks.input],
    log:
        f"{OUT}/logs/time_story_models.log",
    conda:
        ENV
    threads: lambda w: workflow.cores
    resources:
        gpu=GPU,
        mem_mb=16000,
        runtime="1h",
    params:
        **job(
            "benchmarks.speed:write_speed",
            lambda w: {"stories": settings.benchmarks.stories, "hardware": settings.hardware},
        ),
    shell:
        SHELL
