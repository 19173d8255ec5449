"""Stages that turn what a KB says in several triples into plain facts, before the triples are split."""
