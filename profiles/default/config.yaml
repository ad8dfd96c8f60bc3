# Snakemake reads this by itself, and only from here. It lets the same command finish a killed build.

# Every step writes atomically, so redoing an interrupted one is always safe.
rerun-incomplete: true
# Snakemake's lock outlives a killed build. workflow/rules/setup.smk takes one that does not.
nolock: true
