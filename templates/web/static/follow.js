// Showing an address without loading a new page, keeping the reader's place in history, and following the files.
import { keepingPlace, morph } from "/static/morph.js"

const EVERY = 700 // milliseconds
export const hooks = { query: () => [], shown: async () => {}, refresh: () => false }
let shown = address()
let latest, saving, loading

function address() {
  return location.pathname + location.search
}

export function remember(facts, url) {
  history.replaceState({ ...history.state, ...facts }, "", url)
  shown = address()
}

export function push(url) {
  remember({ y: scrollY })
  history.pushState(null, "", url)
  shown = address()
  latest = null
}

// False if another address was asked for meanwhile. The tree comes with the page, so the two always agree.
export async function load(url, { keep = false, before = () => {} } = {}) {
  const asked = (latest = new URL(url, location))
  for (const pair of hooks.query()) asked.searchParams.append(...pair)
  const response = await (loading = fetch(asked)).finally(() => (loading = null))
  const page = new DOMParser().parseFromString(await response.text(), "text/html")
  if (latest !== asked) return false
  if (!page.querySelector(".frame")) throw new Error("not a page")
  before()
  const update = () => [".top nav", ".frame"].forEach((part) => morph(document.querySelector(part), page.querySelector(part)))
  if (keep) keepingPlace(update)
  else update()
  document.title = page.title
  document.body.dataset.version = page.body.dataset.version
  if (response.redirected) remember({}, new URL(response.url).pathname + location.search + location.hash)
  return true
}

async function follow() {
  const notice = document.querySelector(".offline")
  try {
    if (!document.hidden) {
      const page = shown
      const response = await fetch(`/version?of=${encodeURIComponent(location.pathname)}`)
      const version = await response.text()
      notice.hidden = response.ok
      if (response.ok && version !== document.body.dataset.version && page === shown && !loading) {
        if (!hooks.refresh()) await load(address(), { keep: true })
        document.body.dataset.version = version
      }
    }
  } catch {
    notice.hidden = false
  }
  setTimeout(follow, EVERY)
}

// As on GitHub, a heading's id has a prefix that an address may leave out.
function goToFragment() {
  const name = decodeURIComponent(location.hash.slice(1))
  if (name) (document.getElementById(name) ?? document.getElementById(`note-${name}`))?.scrollIntoView()
}

async function arrive() {
  const y = history.state?.y
  await hooks.shown()
  if (y === undefined) goToFragment()
  else scrollTo(0, y)
}

export function begin() {
  history.scrollRestoration = "manual"
  addEventListener("scroll", () => {
    clearTimeout(saving)
    saving = setTimeout(() => remember({ y: scrollY }), 150)
  })
  addEventListener("click", () => remember({ y: scrollY }), true)
  addEventListener("popstate", async () => {
    clearTimeout(saving)
    if (shown !== address()) {
      shown = address()
      document.querySelector("form.search")?.remove()
      if (!(await load(shown).catch(() => location.reload()))) return
    }
    arrive()
  })
  arrive()
  setTimeout(follow, EVERY)
}
