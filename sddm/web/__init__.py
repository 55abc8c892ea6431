"""The face of `sddm serve`: each screen reads a form, calls the API and fills a template."""
