"""Names from a language model."""
