"""The analyst's next questions: who, since when, against whom, and what to fix first."""
