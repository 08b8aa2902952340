"""A whole site: preparing it, saving it in one file, and restoring it on either database."""
