"""The table of reviews, what it calls its things, and the ways to narrow it."""
