import { hooks, push, remember } from "/static/follow.js"
import { keepingPlace, morph } from "/static/morph.js"

const LONGEST = 200_000 // a browser's address may be 2 MB, and a character takes up to nine of its bytes
const form = () => document.querySelector("form.search")
let timer, busy, waiting
let start = 0

// One request at a time: the server answers in turn, so any more would only queue.
async function search() {
  if ((waiting = busy) || !form()) return
  busy = true
  const text = form().q.value
  const query = new URLSearchParams([...new FormData(form())].filter(([, value]) => value))
  if (text.length > LONGEST) query.set("q", `${text.slice(0, LONGEST / 4)}\n${text.slice((-LONGEST * 3) / 4)}`)
  if (start) query.set("start", start)
  // A pasted log may hold secrets, so it stays with this tab, and out of the address.
  const open = new URLSearchParams(query)
  if (text.trim().includes("\n") || text.length > 300) open.delete("q")
  remember({ text }, open.size ? `/search?${open}` : "/search")
  try {
    const fresh = Object.assign(document.createElement("div"), { id: "hits" })
    fresh.innerHTML = await (await fetch(`/search?part=1&${query}`)).text()
    if (form()) keepingPlace(() => morph(document.querySelector("#hits"), fresh))
  } catch {
    document.querySelector(".offline").hidden = false
  }
  busy = false
  if (waiting) search()
}

function move(event) {
  const box = form()?.q
  if (!box) return
  const stops = [box, ...document.querySelectorAll(".hits a")]
  const at = stops.indexOf(event.target)
  const inText = at === 0 && box.value.slice(box.selectionEnd).includes("\n")
  const next = at >= 0 && !inText && stops[at + { ArrowDown: 1, ArrowUp: -1 }[event.key]]
  if (next) next.focus()
  else if (event.key === "Enter" && at === 0 && !event.shiftKey && !event.isComposing) search()
  else return
  event.preventDefault()
}

export function openSearch() {
  if (!form()) {
    push("/search")
    start = 0
    document.title = "Search · burr"
    document.querySelector("aside")?.remove()
    document.querySelector("main").replaceChildren(document.querySelector("#search").content.cloneNode(true))
    for (const link of document.querySelectorAll(".top nav a")) link.ariaCurrent = link.pathname === "/search" ? "page" : null
  }
  form().q.focus()
  form().q.select()
}

hooks.refresh = () => form() && search()
hooks.shown = async () => {
  const box = form()?.q
  if (!box) return
  start = Number(new URLSearchParams(location.search).get("start"))
  if (history.state?.text && !box.defaultValue) {
    box.value = history.state.text
    await search()
  }
  box.setSelectionRange(box.value.length, box.value.length)
}

document.addEventListener("keydown", move)
document.addEventListener("input", ({ target }) => {
  if (!target.closest("form.search")) return
  start = 0
  clearTimeout(timer)
  timer = setTimeout(search, 100)
})
document.addEventListener("click", async (event) => {
  const link = event.target.closest("#hits .pager a")
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return
  event.preventDefault()
  push(link.href)
  start = Number(new URL(link.href).searchParams.get("start"))
  await search()
  scrollTo(0, 0)
})
