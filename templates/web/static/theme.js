// Not deferred, so that a page never flashes in the other theme.
document.documentElement.dataset.theme = localStorage.theme ?? ""
