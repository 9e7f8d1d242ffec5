"""Pictures and pages of a fitted model."""
