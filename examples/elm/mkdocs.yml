site_name: Elm user guide
site_url: https://example.org/hpc/
theme:
  name: material
markdown_extensions:
  - admonition
  - tables
  - pymdownx.superfences
