"""The numerical plug-in in each of its forms, around any reasoner."""
