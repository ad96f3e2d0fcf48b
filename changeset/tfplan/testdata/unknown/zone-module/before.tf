# No resources yet.
