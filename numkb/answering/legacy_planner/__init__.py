"""Answers with the planners that the first release trained, one for each KB. Nothing trains them any more.

This code is frozen: stored weights rely on its words, features and actions, and must answer as they did.
"""
