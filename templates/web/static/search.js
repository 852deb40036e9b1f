const LONGEST = 200_000 // a browser's address may be 2 MB, and a character takes up to nine of its bytes
let form, hits, timer, busy, stale

// One request at a time: the server answers in turn, so any more would only queue.
async function search() {
  if ((stale = busy)) return
  busy = true
  const query = new URLSearchParams(new FormData(form))
  const text = form.q.value
  query.set("q", text.length > LONGEST ? `${text.slice(0, LONGEST / 4)}\n${text.slice((-LONGEST * 3) / 4)}` : text)
  // A pasted log may hold secrets, so it stays with this tab, and out of the address.
  history.replaceState({ text }, "", text.trim().includes("\n") || text.length > 300 ? "/search" : `/search?${query}`)
  try {
    hits.innerHTML = await (await fetch(`/search?part=1&${query}`)).text()
  } catch {
    hits.textContent = "The dashboard does not answer. Start it again with burr dashboard."
  }
  busy = false
  if (stale) search()
}

function move(event) {
  const stops = [form.q, ...hits.querySelectorAll(".hits a")]
  const at = stops.indexOf(event.target)
  const inText = at === 0 && form.q.value.slice(form.q.selectionEnd).includes("\n")
  const next = at >= 0 && !inText && stops[at + { ArrowDown: 1, ArrowUp: -1 }[event.key]]
  if (next) next.focus()
  else if (event.key === "Enter" && at === 0 && !event.shiftKey && !event.isComposing) search()
  else return
  event.preventDefault()
}

function begin() {
  form = document.querySelector("form.search")
  hits = document.querySelector("#hits")
  if (!form) return
  form.addEventListener("input", () => {
    clearTimeout(timer)
    timer = setTimeout(search, 100)
  })
  document.addEventListener("keydown", move)
  if (history.state?.text && !form.q.defaultValue) {
    form.q.value = history.state.text
    search()
  }
  form.q.setSelectionRange(form.q.value.length, form.q.value.length)
}

export function openSearch() {
  if (!form) {
    history.pushState(null, "", "/search")
    addEventListener("popstate", () => location.reload())
    document.title = "Search · burr"
    document.querySelector("aside")?.remove()
    document.querySelector("main").replaceChildren(document.querySelector("#search").content)
    for (const link of document.querySelectorAll(".top nav a")) link.ariaCurrent = link.pathname === "/search" ? "page" : null
    begin()
  }
  form.q.focus()
  form.q.select()
}

begin()
