"""From a command to the files: a `change` becomes a `plan`, which the `journal` carries out in a `transaction`."""
