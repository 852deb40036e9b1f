// Hands this host's events to `burr hook $HOST`. Where burr is missing, slow or broken, it does nothing.
import { spawn } from "node:child_process"
import { homedir } from "node:os"
import { delimiter, join } from "node:path"

const launchers = [process.env.BURR_HOME, homedir()].filter(Boolean).map((home) => join(home, "$LAUNCHERS"))
let queue = Promise.resolve()

// Resolves to {text, blocked}, or {}. Calls take turns, so that burr sees them in the order that they happened.
function ask(payload) {
  return (queue = queue.then(() => run(payload)).catch(() => ({})))
}

function run(payload) {
  return new Promise((resolve) => {
    const env = { ...process.env, PATH: [...launchers, process.env.PATH].join(delimiter) }
    const input = JSON.stringify(payload)
    const child = spawn("burr-md", ["hook", "$HOST"], { cwd: payload.cwd, env, stdio: ["pipe", "pipe", "ignore"] })
    const timer = setTimeout(() => (child.kill("SIGKILL"), finish()), 2000)
    let output = ""
    function finish() {
      clearTimeout(timer)
      try {
        resolve(JSON.parse(output) ?? {})
      } catch {
        resolve({})
      }
    }
    child.on("error", finish).on("close", finish)
    child.stdout.setEncoding("utf8").on("data", (piece) => (output += piece))
    child.stdin.on("error", () => {}).end(input)
  })
}
