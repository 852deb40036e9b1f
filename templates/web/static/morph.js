// Make an element like another while leaving alone what is the same, so that focus, selection and scrolling survive.
export function morph(old, fresh) {
  for (const name of old.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name)
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value)
  const spare = Map.groupBy(old.childNodes, likeness)
  const wanted = [...fresh.childNodes]
  const matches = wanted.map((node) => spare.get(likeness(node))?.shift())
  const matched = new Set(matches)
  let next = old.firstChild
  for (const [number, node] of wanted.entries()) {
    let kept = matches[number]
    if (!kept && next && !matched.has(next) && next.nodeName === node.nodeName && !next.dataset?.id) kept = next
    while (kept && next && next !== kept && !matched.has(next)) {
      next = next.nextSibling
      ;(next?.previousSibling ?? old.lastChild).remove()
    }
    if (kept && kept === next) next = next.nextSibling
    else old.insertBefore(kept ?? node, next)
    if (kept?.nodeType === Node.ELEMENT_NODE && !kept.isEqualNode(node)) morph(kept, node)
    else if (kept && kept.nodeValue !== node.nodeValue) kept.nodeValue = node.nodeValue
  }
  while (next?.nextSibling) next.nextSibling.remove()
  next?.remove()
}

// White space is never matched, since one piece of it is as good as any other.
function likeness(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeValue.trim() || Symbol()
  return node.dataset.id ?? (node.matches("aside, main, article, .tree") ? node.nodeName : node.outerHTML)
}

// Keep the first thing that the reader can see where it is on the screen, whatever comes or goes above it.
export function keepingPlace(change) {
  const blocks = scrollY ? document.querySelectorAll("main :is(p, li, pre, tr, h1, h2, h3, h4)") : []
  const seen = [...blocks].map((block) => [block, block.getBoundingClientRect().top]).filter(([, top]) => top >= 0).slice(0, 20)
  const texts = seen.map(([block]) => block.textContent)
  change()
  const [block, top] = seen.find(([block], number) => block.isConnected && block.textContent === texts[number]) ?? []
  if (block) scrollBy(0, block.getBoundingClientRect().top - top)
}
