"""``tfml grade``: marking a folder of submissions. docs/grading.md describes it."""
