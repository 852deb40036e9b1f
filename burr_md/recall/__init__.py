"""One search over both stores: what a query means, what ranks first, and what can be trusted."""
