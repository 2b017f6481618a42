"""Every public call, timed on a grid of inputs beside its peers. docs/speed.md has the method."""
