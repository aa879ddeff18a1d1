"""Claims, the catalog, the runner, certificates, reports and the command line."""
