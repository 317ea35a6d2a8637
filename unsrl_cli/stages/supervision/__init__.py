"""The optional stages that learn from PropBank's lexicon (`--lexicon`) and from annotated sentences (`--labeled`)."""
