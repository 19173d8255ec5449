"""Pictures and examples of what a version holds, drawn from its stored files and those of its lineage."""
