export default function (pi) {
  let briefing
  const warnings = new Map() // nothing can be said before a call, so it waits for the result
  const tell = (event, ctx) => {
    try {
      return ask({ ...event, session: ctx.sessionManager.getSessionId(), cwd: ctx.cwd })
    } catch {
      return {} // Pi would take an exception for a denial
    }
  }

  // The system prompt outlasts compaction. What is in it is renewed at the next prompt.
  for (const name of ["session_start", "session_compact"]) pi.on(name, () => void (briefing = undefined))
  pi.on("before_agent_start", async (event, ctx) => {
    await tell({ type: event.type }, ctx)
    briefing ??= (await tell({ type: "session_start" }, ctx)).text ?? ""
    if (briefing) return { systemPrompt: `${event.systemPrompt}\n\n${briefing}` }
  })
  pi.on("tool_call", async (event, ctx) => {
    const { text, blocked } = await tell(event, ctx)
    if (blocked) return { block: true, reason: text }
    if (text) warnings.set(event.toolCallId, text)
  })
  pi.on("tool_result", async (event, ctx) => {
    const texts = [warnings.get(event.toolCallId), (await tell(event, ctx)).text].filter(Boolean)
    warnings.delete(event.toolCallId)
    if (texts.length) return { content: [...event.content, ...texts.map((text) => ({ type: "text", text }))] }
  })
  pi.on("session_shutdown", async (event, ctx) => void (await tell(event, ctx)))
}
