rule shard:
    input:
        lambda wildcards: study_of(wildcards).inputs,
    output:
        f"{plan.cache}/studies/{{study}}/shards/{{key}}/{{unit}}.pkl",
    log:
        f"{LOGS}/shard/{{study}}/{{key}}/{{unit}}.log",
    priority: 20  # the long jobs go first, so that the short ones fill the gaps
    threads: 1
    resources:
        **needs(shard_cost),
    params:
        command=lambda wildcards, output: commands.shard(
            study_of(wildcards), wildcards.key, wildcards.unit, output[0]
        ),
    shell:
        JOB


rule compute:
    input:
        lambda wildcards: study_of(wildcards).inputs,
        shard_files,
    output:
        f"{plan.cache}/studies/{{study}}/computed/{{key}}/results.pkl",
    log:
        f"{LOGS}/compute/{{study}}/{{key}}.log",
    priority: 10
    threads: 1
    resources:
        **needs(study_cost),
    params:
        command=lambda wildcards, output: commands.compute(study_of(wildcards)),
    shell:
        JOB


# Stamps are logs and not outputs. Snakemake stops looking for changes in a job as soon as one of
# its outputs is new to it, and would then call an old table up to date when asked for it by name.
for study in plan.studies.values():

    rule:
        name:
            f"tables@{study.name}"
        input:
            study.computed,
        output:
            [
                report(file, "captions/table.rst", category=study.name, subcategory="Tables")
                for file in study.tables
            ],
            study.provenance,
        log:
            f"{LOGS}/tables/{study.name}.log",
            study.tables_stamp,
        localrule: True
        threads: 1
        resources:
            mem_mb=100,
            runtime=10,
        params:
            command=for_study(commands.tables, study),
            analysis=study.analysis,
        shell:
            JOB

    rule:
        name:
            f"figures@{study.name}"
        input:
            study.computed,
        output:
            report(
                directory(study.figures),
                "captions/figure.rst",
                patterns=["{figure}.png"],
                category=study.name,
                subcategory="Figures",
            ),
        log:
            f"{LOGS}/figures/{study.name}.log",
            study.figures_stamp,
        localrule: True
        threads: 1
        resources:
            **drawing_needs(study),
        params:
            command=for_study(commands.figures, study),
            key=study.figures_stamp,
            captions=for_study(captions_of, study),
        shell:
            JOB

    rule:
        name:
            study.name
        input:
            study.outputs,
