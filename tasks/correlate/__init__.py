"""The steps that train a model of numerical correlation in text, and repeat that paper's experiments."""
