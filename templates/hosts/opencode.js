// OpenCode rejects a plugin that exports anything but functions, and takes any exception for a denial.
export const Burr = async ({ directory }) => {
  const briefings = new Map()
  const untold = new Map() // nothing can be said before a call, so it waits for the result or the next request
  const tell = (hook, input, output) => ask({ hook, cwd: directory, input, output })
  const keep = (session, text) => text && untold.set(session, [...(untold.get(session) ?? []), text])
  const take = (session) => {
    const texts = untold.get(session) ?? []
    untold.delete(session)
    return texts
  }

  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!sessionID) return
      if (!briefings.has(sessionID)) briefings.set(sessionID, tell("experimental.chat.system.transform", { sessionID }))
      const { text } = await briefings.get(sessionID)
      await queue
      output.system.push(...(text ? [text] : []), ...take(sessionID))
    },
    "chat.message": async ({ sessionID }) => {
      await tell("chat.message", { sessionID })
    },
    "tool.execute.before": async (input, output) => {
      const { text, blocked } = await tell("tool.execute.before", input, output)
      if (blocked) throw new Error(text)
      keep(input.sessionID, text)
    },
    "tool.execute.after": async (input, output) => {
      keep(input.sessionID, (await tell("tool.execute.after", input, output)).text)
      for (const text of take(input.sessionID)) {
        if (typeof output?.output === "string") output.output += `\n\n${text}`
        else output?.content?.push?.({ type: "text", text })
      }
    },
    event: async ({ event }) => {
      const { part, sessionID } = event.properties ?? {}
      if (event.type === "session.compacted") briefings.delete(sessionID)
      else if (event.type === "session.idle") await tell(event.type, { sessionID })
      else if (event.type === "message.part.updated" && part?.type === "tool" && part.state?.status === "error") {
        keep(part.sessionID, (await tell(event.type, part)).text)
      }
    },
  }
}
