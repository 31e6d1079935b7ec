// JSON-RPC to a `cardkeep mcp` child, which finds or starts Cardkeep and outlives its restarts.
import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { createInterface } from 'node:readline'

const HELLO = {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: { name: 'dsh', version: '1' },
}

// Half of a surrogate pair is no JSON text to the other side.
const wellFormed = (_key, value) => (typeof value === 'string' ? value.toWellFormed() : value)

export class Pipe {
  #child
  #waiting = new Map()
  #overdue = new Set()
  #lastId = 0
  #closed = false

  /** True while Cardkeep owes an answer that was given up on. */
  get stalled() {
    return this.#overdue.size > 0
  }

  request(method, params, { ms, signal }) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted()
      this.#start()
      const id = ++this.#lastId
      const end = (settle, value) => {
        clearTimeout(timer)
        signal?.removeEventListener('abort', abort)
        this.#waiting.delete(id)
        settle(value)
      }
      const abort = () => {
        this.#send({ method: 'notifications/cancelled', params: { requestId: id } })
        end(reject, signal.reason)
      }
      const timer = setTimeout(() => {
        this.#overdue.add(id)
        end(reject, new Error('it does not answer'))
      }, ms)
      signal?.addEventListener('abort', abort)
      this.#waiting.set(id, ({ result, error }) =>
        error ? end(reject, new Error(error.message)) : end(resolve, result),
      )
      this.#send({ id, method, params })
    })
  }

  close() {
    this.#closed = true
    this.#child?.kill()
  }

  #send(message) {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message }, wellFormed)}\n`)
  }

  #start() {
    if (this.#closed) throw new Error('the bridge has been unloaded')
    if (this.#child) return
    // `cardkeep connect dsh` writes this file.
    const { command, args, env } = JSON.parse(readFileSync(new URL('launch.json', import.meta.url)))
    const child = spawn(command, args, {
      cwd: tmpdir(),
      env: { ...process.env, ...env },
      stdio: ['pipe', 'pipe', 'ignore'],
      windowsHide: true,
    })
    const lost = message => {
      if (this.#child !== child) return
      this.#child = undefined
      this.#overdue.clear()
      for (const answer of [...this.#waiting.values()]) answer({ error: { message } })
    }
    child.on('error', error => lost(`it cannot be started: ${error.code}`))
    child.on('close', () => lost('it has stopped'))
    child.stdin.on('error', () => {}) // 'close' follows.
    createInterface(child.stdout).on('line', line => this.#receive(line))
    // An idle child must not keep DSH from exiting.
    for (const handle of [child, child.stdin, child.stdout]) handle.unref?.()
    this.#child = child
    this.#send({ id: 0, method: 'initialize', params: HELLO })
    this.#send({ method: 'notifications/initialized' })
  }

  #receive(line) {
    try {
      const message = JSON.parse(line)
      this.#overdue.delete(message.id)
      this.#waiting.get(message.id)?.(message)
    } catch {
      // Not a message. An error thrown here would end DSH.
    }
  }
}
