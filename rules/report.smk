report: "captions/workflow.rst"


rule report:
    input:
        [study.computed for study in plan.studies.values()],
        [study.tables_stamp for study in plan.studies.values()],
        [study.figures_stamp for study in plan.studies.values()],
    output:
        html=report(f"{plan.results}/report.html", "captions/report.rst", category="Report"),
        pdf=f"{plan.results}/report.pdf",
        provenance=f"{plan.results}/provenance.json",
        captions=plan.captions,
    log:
        f"{LOGS}/report.log",
        plan.report_stamp,
    threads: 1
    resources:
        **needs(lambda wildcards: resources.reporting(plan)),
    params:
        command=lambda wildcards, output: commands.report(plan),
        key=plan.report_stamp,
    shell:
        JOB


onerror:
    if Path(rules.report.output.html).exists() and not Path(plan.report_stamp).exists():
        notice = f"{rules.report.output.html} is from an earlier run and has not been updated."
        print(marked(notice), file=sys.stderr)
