SHARD = "{split}/{relation}/{shard}of{shards}"


rule knowledge:
    input:
        targets.knowledge(plan),


rule finetune_object_model:
    input:
        base=plan.source(settings.knowledge.model),
        train=plan.data("atomic", "train"),
        dev=plan.data("atomic", "dev"),
    output:
        model=directory(f"{OUT}/knowledge/model"),
    log:
        f"{OUT}/logs/finetune_object_model.log",
    benchmark:
        f"{OUT}/timings/finetune_object_model.tsv"
    conda:
        ENV
    threads: settings.threads
    resources:
        gpu=GPU,
        mem_mb=growing(16000),
        runtime="12h",
    params:
        **job(
            "knowledge.finetune:finetune",
            lambda w: {
                "prompt": settings.knowledge.prompt,
                "settings": settings.knowledge.finetune,
                "hardware": settings.hardware,
            },
        ),
    shell:
        SHELL


rule quantize_object_model:
    input:
        source=plan.object_models()[0],
    output:
        model=directory(f"{OUT}/knowledge/int8"),
    log:
        f"{OUT}/logs/quantize_object_model.log",
    conda:
        ENV
    resources:
        mem_mb=growing(8000),
        runtime="30m",
    params:
        **job("knowledge.int8:quantize"),
    shell:
        SHELL


rule generate:
    input:
        model=plan.object_models()[-1],
        questions=lambda w: plan.data("socialiqa", w.split),
    output:
        objects=f"{OUT}/knowledge/objects/{SHARD}.jsonl",
        method=f"{OUT}/knowledge/objects/{SHARD}.method.json",
        counts=f"{OUT}/counts/knowledge/objects/{SHARD}.jsonl",
    log:
        f"{OUT}/logs/generate/{SHARD}.log",
    benchmark:
        f"{OUT}/timings/generate/{SHARD}.tsv"
    conda:
        ENV
    threads: settings.threads
    resources:
        gpu=GPU,
        mem_mb=growing(8000),
        runtime="2h",
    params:
        **job(
            "knowledge.generate:generate",
            lambda w: {
                "relation": w.relation,
                "shard": int(w.shard),
                "shards": int(w.shards),
                "share": settings.knowledge.share if w.split == "train" else 1,
                "skip": settings.knowledge.skip if w.split == "train" else 0,
                "prompt": settings.knowledge.prompt,
                "max_tokens": settings.knowledge.max_tokens,
                "hardware": settings.hardware,
            },
        ),
    shell:
        SHELL
