"""English and numbers as people write them: words, inflection, quantities, units and dates."""
