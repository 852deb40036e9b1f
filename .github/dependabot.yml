version: 2
updates:
  - package-ecosystem: pip
    directory: /
    schedule:
      interval: monthly
    ignore:
      # See the reason beside the pin in pyproject.toml.
      - dependency-name: typer
        versions: [">=0.29"]
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: monthly
