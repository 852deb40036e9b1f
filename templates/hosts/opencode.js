// OpenCode 1 calls `server`, and OpenCode 2 `setup`. Both take any exception before a call for a denial.
export default { id: "burr", server, setup }

// What both versions do, in the words of OpenCode 1's hooks.
function connect(cwd) {
  const briefings = new Map()
  const untold = new Map() // nothing can be said before a call, so it waits for the result or the next request
  const tell = (hook, input, output) => ask({ hook, cwd, input, output })
  const keep = (session, text) => text && untold.set(session, [...(untold.get(session) ?? []), text])
  const take = (session) => {
    const texts = untold.get(session) ?? []
    untold.delete(session)
    return texts
  }
  return {
    prompted: (sessionID) => tell("chat.message", { sessionID }),
    idle: (sessionID) => tell("session.idle", { sessionID }),
    compacted: (sessionID) => briefings.delete(sessionID),
    async system(sessionID) {
      if (!briefings.has(sessionID)) briefings.set(sessionID, tell("experimental.chat.system.transform", { sessionID }))
      const { text } = await briefings.get(sessionID)
      await queue
      return [...(text ? [text] : []), ...take(sessionID)]
    },
    async before(input, output) {
      const { text, blocked } = await tell("tool.execute.before", input, output)
      if (blocked) throw new Error(text)
      keep(input.sessionID, text)
    },
    async after(input, output) {
      keep(input.sessionID, (await tell("tool.execute.after", input, output)).text)
      return take(input.sessionID)
    },
    async failed(part) {
      keep(part.sessionID, (await tell("message.part.updated", part)).text)
    },
  }
}

async function server({ directory }) {
  const burr = connect(directory)
  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (sessionID) output.system.push(...(await burr.system(sessionID)))
    },
    "chat.message": async ({ sessionID }) => void (await burr.prompted(sessionID)),
    "tool.execute.before": burr.before,
    "tool.execute.after": async (input, output) => {
      for (const text of await burr.after(input, output)) {
        if (typeof output?.output === "string") output.output += `\n\n${text}`
        else output?.content?.push?.({ type: "text", text })
      }
    },
    event: async ({ event }) => {
      const { part, sessionID } = event.properties ?? {}
      if (event.type === "session.compacted") burr.compacted(sessionID)
      else if (event.type === "session.idle") await burr.idle(sessionID)
      else if (event.type === "message.part.updated" && part?.type === "tool" && part.state?.status === "error") {
        await burr.failed(part)
      }
    },
  }
}

async function setup({ location, session, tool }) {
  if (!tool?.hook) return // late releases of OpenCode 1 call this too
  const burr = connect(location.directory)
  const parts = (texts) => texts.map((text) => ({ type: "text", text }))
  const callOf = ({ tool, sessionID, id, input }) => ({ tool, sessionID, callID: id, args: input })
  await session.hook("context", async (event) => void event.system.push(...parts(await burr.system(event.sessionID))))
  await session.hook("prompt", async ({ sessionID }) => void (await burr.prompted(sessionID)))
  await session.hook("compaction", ({ sessionID }) => void burr.compacted(sessionID))
  await tool.hook("execute.before", (event) => burr.before(callOf(event), { args: event.input }))
  await tool.hook("execute.after", async (event) => {
    if (event.status === "error") {
      return burr.failed({ ...callOf(event), state: { input: event.input, error: String(event.error?.message) } })
    }
    const { content = [], metadata, output } = event.result
    if (metadata?.status === "running") return
    const said = event.tool === "shell" ? { output: output?.output } : { content } // without the line on the exit code
    const texts = await burr.after(callOf(event), { ...said, metadata })
    const before = typeof content === "string" ? parts([content]) : content
    if (texts.length) event.result = { ...event.result, content: [...before, ...parts(texts)] }
  })
  await session.hook("experimental.idle", async ({ sessionID }) => void (await burr.idle(sessionID)))
}
