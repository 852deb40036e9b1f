// Every page works without this. It adds copying, the theme, keys, search as you type, a tree that stays open,
// and following the files.
import { begin } from "/static/follow.js"
import { openSearch } from "/static/search.js"
import "/static/tree.js"

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-copy]")) {
    const text = target.previousElementSibling
    try {
      await navigator.clipboard.writeText(text.textContent)
      target.textContent = "Copied"
      setTimeout(() => (target.textContent = "Copy"), 1500)
    } catch {
      getSelection().selectAllChildren(text)
    }
  } else if (target.matches(".theme")) {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"
    const next = (document.documentElement.dataset.theme || system) === "dark" ? "light" : "dark"
    document.documentElement.dataset.theme = localStorage.theme = next === system ? "" : next
  }
})

document.addEventListener("keydown", (event) => {
  const inTree = document.querySelector(".tree [aria-current]") ?? document.querySelector(".tree a")
  const action = { "/": openSearch, t: () => inTree?.focus() }[event.key]
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("textarea, input:not([type])")) return
  event.preventDefault()
  action()
})

begin()
