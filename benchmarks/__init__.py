"""Timings against peers. `make bench` runs them."""
