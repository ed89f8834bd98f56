"""The tools of the toolbox, one module per family."""
