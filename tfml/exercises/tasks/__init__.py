"""Practice that earns no marks: bugs to mend, formulas to derive, and the two projects."""
