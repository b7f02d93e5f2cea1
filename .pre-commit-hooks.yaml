- id: kro-logic
  name: kro-logic
  description: Check kro ResourceGraphDefinitions without a cluster.
  language: python
  entry: kro-logic check
  files: (?i)\.(ya?ml|json|lp|tpl)$|(^|/)(kro-logic\.toml|kustomization)$
  # A change to one RGD or CRD can break the files that use its kind, so all are checked.
  pass_filenames: false
