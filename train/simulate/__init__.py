"""Makes whole raw logs, with their truth, from harvested statements."""
