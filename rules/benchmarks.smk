rule benchmarks:
    input:
        targets.benchmarks(plan),


rule time_story_models:
    """It takes every core, so that nothing else runs beside it."""
    input:
        encoder=plan.source(settings.benchmarks.encoder),
        train=[plan.data("trip", "train"), plan.data("trip", "dev")],
        test=plan.data("trip", "test"),
    output:
        timings=f"{OUT}/benchmarks/story_models.jsonl",
    log:
        f"{OUT}/logs/time_story_models.log",
    conda:
        ENV
    threads: lambda w: workflow.cores
    resources:
        gpu=GPU,
        mem_mb=growing(16000),
        runtime="1h",
    params:
        **job(
            "benchmarks.stories:time_story_models",
            lambda w: {
                "stories": settings.benchmarks.stories,
                "readers": max(experiment.readers for experiment in settings.experiments.values()),
                "hardware": settings.hardware,
            },
        ),
    shell:
        SHELL


use rule time_story_models as time_question_models with:
    input:
        encoder=plan.source(settings.benchmarks.encoder),
        questions=plan.data("socialiqa", "dev"),
        objects=plan.objects(plan.default_relations(), "dev"),
    output:
        timings=f"{OUT}/benchmarks/question_models.jsonl",
    log:
        f"{OUT}/logs/time_question_models.log",
    params:
        **job(
            "benchmarks.questions:time_question_models",
            lambda w: {"count": settings.benchmarks.questions, "hardware": settings.hardware},
        ),


use rule time_story_models as time_generation with:
    input:
        models=plan.object_models(),
        questions=plan.data("socialiqa", "dev"),
    output:
        timings=f"{OUT}/benchmarks/generation.jsonl",
    log:
        f"{OUT}/logs/time_generation.log",
    params:
        **job(
            "benchmarks.generation:time_generation",
            lambda w: {
                "count": settings.benchmarks.objects,
                "settings": settings.knowledge,
                "hardware": settings.hardware,
            },
        ),


use rule time_story_models as score_objects with:
    input:
        released=lambda w: plan.source(settings.benchmarks.released_objects),
        models=plan.object_models(),
    output:
        files=targets.table_files(plan, "objects"),
    log:
        f"{OUT}/logs/score_objects.log",
    params:
        **job(
            "benchmarks.objects:score_objects",
            lambda w: {"settings": settings.knowledge, "hardware": settings.hardware},
        ),


use rule time_story_models as time_commands with:
    input:
        **serving.timing_inputs(plan),
        encoder=plan.source(settings.benchmarks.encoder),
    output:
        files=targets.table_files(plan, "commands"),
    log:
        f"{OUT}/logs/time_commands.log",
    params:
        **job("benchmarks.commands:time_commands", lambda w: {"sizes": settings.benchmarks.inputs}),


rule speed_table:
    input:
        timings=targets.timings(plan),
    output:
        files=[report(f, "report/table.rst", category="Tables") for f in targets.table_files(plan, "speed")],
    log:
        f"{OUT}/logs/speed_table.log",
    localrule: True
    conda:
        ENV
    params:
        **job("benchmarks.timing:write_speed"),
    shell:
        SHELL
