"""The networks that judge two numbers in a sentence, and those that pretrain them on numbers."""
