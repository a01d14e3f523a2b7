- id: clusterdoc
  name: clusterdoc check
  description: Checks the figures, job examples and links of a documentation site.
  entry: clusterdoc check
  language: rust
  pass_filenames: false
  always_run: true
