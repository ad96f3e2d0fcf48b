# No resources are left.
