// Cardkeep's plugin for DeepSeek Harness. It decides nothing: it forwards the tools, the prompt,
// the index, reminders and /memory. A listener that throws fails the turn, so none does.
import { randomUUID } from 'node:crypto'
import { Pipe } from './pipe.mjs'

export const name = 'cardkeep'
export const inject = ['tools', 'systemPrompt']

const FIRST_STEP_MS = 10_000 // Cardkeep may have to start.
const STEP_MS = 4_000
const TOOL_MS = 60_000 // A call may wait for the index, and then for the person.
const UNAVAILABLE = {
  prompt: 'Long-term memory (Cardkeep) is unavailable just now. Say so if the user relies on it.',
  index: '',
}

const textOf = blocks =>
  (blocks ?? [])
    .filter(block => block.type === 'text' || block.type === 'reasoning')
    .map(block => block.text)
    .join('\n')

const messageOf = text => ({
  id: randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind: name, form: 'snapshot', sections: [{ name, text }] },
})

export function apply(ctx) {
  const pipe = new Pipe()
  ctx.effect(() => () => pipe.close())
  const warn = error => ctx.logger.warn(`Cardkeep is unavailable: ${error.message}`)
  const unavailable = error =>
    `io: Cardkeep is unavailable (${error.message}). Ask the user to run "cardkeep doctor".`
  const metaOf = agent => ({ 'cardkeep/conversation': agent?.session.id })

  const states = new WeakMap()
  function stateOf(session) {
    if (!states.has(session)) states.set(session, { given: UNAVAILABLE, said: [] })
    return states.get(session)
  }

  let tools = { set: undefined, removers: [] }
  let section = { order: undefined, remove() {} }

  async function ask(method, agent, fields, signal, ms = tools.set ? STEP_MS : FIRST_STEP_MS) {
    if (pipe.stalled) throw new Error('it does not answer') // Only one step waits for a hung one.
    const { session } = agent
    // The header has only the folder in which the conversation began.
    const cwd = ctx.get('workingDirectory')?.get(session) ?? session.header.cwd
    const params = { arguments: { cwd, ...fields }, _meta: metaOf(agent) }
    return pipe.request(method, params, { ms, signal })
  }

  function register(tool) {
    return ctx.tools.register({
      name: tool.name,
      description: tool.description,
      parameters: tool.inputSchema,
      output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
      async execute(args, { agent, signal }) {
        const params = { name: tool.name, arguments: args, _meta: metaOf(agent) }
        const result = await pipe.request('tools/call', params, { ms: TOOL_MS, signal }).catch(error => {
          throw new Error(unavailable(error))
        })
        if (result.isError) throw new Error(textOf(result.content))
        return textOf(result.content)
      },
    })
  }

  // The section only holds the place. Its text is filled in for each conversation.
  function place(order) {
    section.remove()
    section = { order, remove: ctx.systemPrompt.section({ name, order, text: '' }) }
  }

  /** True if anything had to be registered anew. */
  async function follow({ toolset, order }, signal) {
    const [retooled, moved] = [toolset !== tools.set, order !== section.order]
    if (retooled) {
      const listed = await pipe.request('tools/list', {}, { ms: STEP_MS, signal })
      for (const remove of tools.removers) remove()
      tools = { set: toolset, removers: [] }
      for (const tool of listed.tools) {
        try {
          tools.removers.push(register(tool))
        } catch (error) {
          ctx.logger.warn(`${tool.name} belongs to another plugin: ${error.message}`)
        }
      }
    }
    if (moved) place(order)
    return retooled || moved
  }

  const repeated = new WeakSet()
  ctx.on('system-prompt/assemble', async (_assembly, context, next) => {
    const { agent, signal } = context
    if (!agent) return next()
    const state = stateOf(agent.session)
    if (!repeated.has(context)) {
      // On failure the last text stays, because each change costs the model a whole new copy.
      const changed = await ask('cardkeep/context', agent, {}, signal)
        .then(given => follow((state.given = given), signal))
        .catch(warn)
      if (changed) {
        // DSH collected tools and sections before it called us.
        const again = { ...context }
        repeated.add(again)
        return ctx.systemPrompt.assemble(again)
      }
    }
    const assembly = await next()
    // The texts travel as variables, in whose values DSH never looks for "{{".
    const { prompt, index } = state.given
    const ours = { name, text: '{{cardkeep_prompt}}' }
    const sections = assembly.sections.map(other => (other.name === name ? ours : other))
    return {
      ...assembly,
      variables: { ...assembly.variables, cardkeep_prompt: prompt, cardkeep_index: index },
      sections: sections.includes(ours) ? sections : [...sections, ours],
      contexts: [...assembly.contexts, ...(index ? [{ name, text: '{{cardkeep_index}}' }] : [])],
    }
  })

  ctx.on('session/event', (session, { type, data }) => {
    if (type === 'assistant/message') stateOf(session).said.push(textOf(data.message?.content))
    if (type === 'compaction/summary') stateOf(session).memo = undefined
  })

  ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
    const decision = await next()
    if (decision.kind === 'reject') return decision
    try {
      const state = stateOf(agent.session)
      const message = messages.map(m => textOf(m.content)).join('\n')
      const said = [...state.said.splice(0), message].join('\n')
      const reply = await ask('cardkeep/remind', agent, { said, message, memo: state.memo }, signal)
      state.memo = reply.memo
      return { ...decision, messages: [...decision.messages, ...reply.messages.map(messageOf)] }
    } catch (error) {
      warn(error)
      return decision
    }
  })

  // Injected here, so that the rest works on a host without commands.
  ctx.inject(['commands'], scope => {
    scope.commands.register({
      name: 'memory',
      description: 'Show what Cardkeep gives the model, or have it tidy the memory',
      input: { hint: '[status|preview|tidy|help]' },
      async handler({ agent, rawInput, signal }) {
        try {
          const fields = { said: rawInput, memo: stateOf(agent.session).memo }
          const { task, ...result } = await ask('cardkeep/command', agent, fields, signal, TOOL_MS)
          // A turn that is rejected meanwhile would leave the task waiting in the inbox.
          if (task) agent.whenIdle().then(() => agent.followup(messageOf(task))).catch(warn)
          return result
        } catch (error) {
          return { kind: 'error', text: unavailable(error) }
        }
      },
    })
  })
}
