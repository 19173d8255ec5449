"""Answers new questions with a stored model, and says what each answer rests on."""
