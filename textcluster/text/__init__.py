"""From strings to a corpus: tokens, cleaning, distinct texts, and sources too large for memory."""
