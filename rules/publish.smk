rule publish:
    """It declares no output: a committed file at an output's path would pass for finished work."""
    input:
        unpack(lambda w: targets.to_publish(plan)),
    log:
        f"{OUT}/logs/publish.log",
    localrule: True
    conda:
        ENV
    params:
        **job("reporting.publish:publish", lambda w: {"settings": settings, "folder": settings.publish_to}),
    shell:
        SHELL
