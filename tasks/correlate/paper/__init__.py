"""The experiments of the paper's section 3."""
