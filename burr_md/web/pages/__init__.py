"""A file for each part of the dashboard. A page reads its address, calls the API and names a template."""
