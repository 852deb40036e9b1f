import { hooks, load, push } from "/static/follow.js"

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

async function show(link) {
  const address = link.href
  if (!(await load(address, { before: () => push(address) }).catch(() => location.assign(address)))) return
  if (matchMedia("(max-width: 860px)").matches) document.querySelector("main").scrollIntoView()
  else scrollTo(0, 0)
}

function move(event) {
  const stops = [...document.querySelectorAll(".tree a, .tree [data-more]")].filter((stop) => stop.offsetParent)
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

// Each open branch as its card's id, the place of its first row, and the number of its rows.
hooks.query = () =>
  [...document.querySelectorAll(".tree, .tree ul")]
    .filter((list) => list.offsetParent)
    .map((list) => [list.closest("li")?.dataset.id ?? "", list.querySelectorAll(":scope > [data-id]")])
    .map(([id, rows]) => ["open", `${id}/${rows[0]?.dataset.at ?? 0}/${rows.length}`])

document.addEventListener("click", (event) => {
  const { target } = event
  if (target.matches(".twist")) twist(target)
  else if (target.matches("[data-more]")) more(target)
  else if (target.matches(".tree a") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault()
    show(target)
  }
})
document.addEventListener("keydown", (event) => event.target.closest(".tree") && move(event))

const current = document.querySelector(".tree [aria-current]")
if (current) {
  const side = current.closest("aside")
  const [row, frame] = [current, side].map((each) => each.getBoundingClientRect())
  side.scrollTo(row.right > frame.right ? row.left - frame.width / 3 : 0, row.top - frame.top - frame.height / 2)
}
