const tree = document.querySelector(".tree")
let wanted
let shown = location.pathname

// Anything amiss, such as a card that is gone, is best shown by loading the page afresh.
async function fetched(address, otherwise = location.href) {
  const response = await fetch(address).catch(() => null)
  if (response?.ok) return response.text()
  location.assign(otherwise)
  return new Promise(() => {})
}

async function twist(button, open = button.ariaExpanded !== "true") {
  const item = button.closest("li")
  const list = item.querySelector(":scope > ul") ?? item.appendChild(document.createElement("ul"))
  button.ariaExpanded = String(open)
  if (open && (list.hidden || !list.children.length)) list.innerHTML = await fetched(button.dataset.branch)
  list.hidden = button.ariaExpanded !== "true"
}

async function more(button) {
  const item = button.closest("li")
  button.disabled = true
  item.insertAdjacentHTML("afterend", await fetched(button.dataset.more))
  item.nextElementSibling?.querySelector("a, [data-more]").focus()
  item.remove()
}

// Only the card is replaced, so that the tree stays as it was opened and scrolled.
async function show(link) {
  wanted = link
  const page = new DOMParser().parseFromString(await fetched(link.href, link.href), "text/html")
  if (wanted !== link) return
  for (const part of ["main", ".switch"]) document.querySelector(part).replaceWith(page.querySelector(part))
  document.title = page.title
  history.pushState(null, "", link.href)
  shown = location.pathname
  tree.querySelector("[aria-current]")?.removeAttribute("aria-current")
  link.ariaCurrent = "page"
  const button = link.parentElement.querySelector(".twist")
  if (button) twist(button, true)
  if (matchMedia("(max-width: 760px)").matches) document.querySelector("main").scrollIntoView()
  else scrollTo(0, 0)
}

function move(event) {
  const stops = [...tree.querySelectorAll("a, [data-more]")].filter((stop) => stop.offsetParent)
  const item = event.target.closest("li")
  const button = item.querySelector(":scope > .row > .twist")
  const at = stops.indexOf(item.querySelector("a, [data-more]"))
  const open = button?.ariaExpanded === "true"
  const action = {
    ArrowDown: () => stops[at + 1]?.focus(),
    ArrowUp: () => stops[at - 1]?.focus(),
    Home: () => stops[0].focus(),
    End: () => stops.at(-1).focus(),
    ArrowRight: () => (open ? stops[at + 1]?.focus() : button && twist(button, true)),
    ArrowLeft: () => (open ? twist(button, false) : item.parentElement.closest("li")?.querySelector("a").focus()),
  }[event.key]
  if (!action || event.altKey || event.metaKey) return
  event.preventDefault()
  action()
}

if (tree) {
  tree.addEventListener("click", (event) => {
    const { target } = event
    if (target.matches(".twist")) twist(target)
    else if (target.matches("[data-more]")) more(target)
    else if (target.matches("a") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault()
      show(target)
    }
  })
  tree.addEventListener("keydown", move)
  addEventListener("popstate", () => location.pathname !== shown && location.reload())
  const current = tree.querySelector("[aria-current]")
  const side = tree.closest("aside")
  if (current) {
    const [row, frame] = [current, side].map((each) => each.getBoundingClientRect())
    side.scrollTo(row.right > frame.right ? row.left - frame.width / 3 : 0, row.top - frame.top - frame.height / 2)
  }
}
