# Tables, figures and the results page, and a target for each.


localrules:
    page,
    reference,


for paper, contents in plan.reports.items():
    for part, is_table in (("tables", True), ("figures", False)):
        if files.exhibits(is_table, contents):

            rule:
                name:
                    f"{paper}_{part}"
                input:
                    **files.records(contents, is_table),
                    published=plan.published,
                output:
                    [for_readers(path, contents) for path in files.exhibits(is_table, contents)],
                log:
                    files.log(f"{part}/{paper}"),
                conda:
                    "../envs/cpu.yaml"
                threads: 1
                resources:
                    seats=1,
                    mem_mb=growing(1500),
                    runtime=growing(10),
                params:
                    job=files.job("exhibits", contents, tables=is_table),
                script:
                    "../scripts/exhibits.py"


rule page:
    input:
        rules.scores.output,
        parts=page_parts,
        template=PACKAGE / "evaluation" / "page.html",
    output:
        files.page,
    log:
        files.log("page"),
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        job=page_job,
    script:
        "../scripts/page.py"


# The output is a marker: a fresh clone already holds the copies, and the rule would never run there.
rule reference:
    """Copies a complete run's records, scores, tables and figures to where they are kept in Git."""
    input:
        complete_results,
    output:
        touch(files.out / ".published"),
    log:
        files.log("reference"),
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        job=reference_job,
        provenance=str(files.root / "reference" / plan.preset_name / "provenance.json"),
    script:
        "../scripts/reference.py"


rule tables:
    input:
        files.exhibits(True),


rule figures:
    input:
        files.exhibits(False),


# When only papers are targets, the page covers just those, so it is all that such a target needs.
for paper in plan.papers:

    rule:
        name:
            paper
        input:
            files.page,
