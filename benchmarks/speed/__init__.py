"""How long whole processes take, beside the tools that burr is compared with."""
