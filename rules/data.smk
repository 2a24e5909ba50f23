rule fetch:
    output:
        f"{RAW}/{{file}}",
    log:
        f"{LOGS}/fetch/{{file}}.log",
    wildcard_constraints:
        file="|".join(map(re.escape, PUBLISHED)),
    priority: 30
    localrule: True  # compute nodes often have no way out to the internet
    threads: 1
    resources:
        mem_mb=300,
        runtime=10,
    params:
        command=lambda wildcards, output: commands.fetch(plan, wildcards.file, output[0]),
    shell:
        JOB


rule prepare:
    input:
        lambda wildcards: plan.datasets[wildcards.dataset].downloads,
    output:
        table=f"{PROCESSED}/{{dataset}}/{{key}}.pkl",
        size=f"{PROCESSED}/{{dataset}}/{{key}}.json",
    log:
        f"{LOGS}/prepare/{{dataset}}/{{key}}.log",
    priority: 30
    threads: 1
    resources:
        **needs(lambda wildcards: resources.preparing(plan.datasets[wildcards.dataset])),
    params:
        command=lambda wildcards, output: commands.prepare(plan.datasets[wildcards.dataset]),
    shell:
        JOB
