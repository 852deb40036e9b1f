"""`burr run`: a command that behaves as it would alone, with debugging memory looking on."""
