const form = document.querySelector("form.search")
const hits = document.querySelector("#hits")
const LONGEST = 200_000 // a browser's address may be 2 MB, and a character takes up to nine of its bytes
let timer, busy, stale

// One request at a time: the server answers in turn, so any more would only queue.
async function search() {
  if ((stale = busy)) return
  busy = true
  const query = new URLSearchParams(new FormData(form))
  const text = form.q.value
  query.set("q", text.length > LONGEST ? `${text.slice(0, LONGEST / 4)}\n${text.slice((-LONGEST * 3) / 4)}` : text)
  // A pasted log may hold secrets, so it stays out of the browser's history.
  history.replaceState(null, "", text.trim().includes("\n") || text.length > 300 ? "/search" : `/search?${query}`)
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

if (form) {
  form.addEventListener("input", () => {
    clearTimeout(timer)
    timer = setTimeout(search, 100)
  })
  document.addEventListener("keydown", move)
  form.q.setSelectionRange(form.q.value.length, form.q.value.length)
}
