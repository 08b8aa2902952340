"""One file that holds a whole site, and bringing it back on either database."""
