<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Cardkeep</name>
    <message>
      <source>&amp;Card</source>
      <translation>卡片(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Edit</source>
      <translation>编辑(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>帮助(&amp;H)</translation>
    </message>
    <message>
      <source>&amp;Inbox</source>
      <translation>收件箱(&amp;I)</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>视图(&amp;V)</translation>
    </message>
    <message>
      <source>(Copy fills in the token)</source>
      <translation>（复制时会填入令牌）</translation>
    </message>
    <message>
      <source>(no longer current)</source>
      <translation>（已不再有效）</translation>
    </message>
    <message>
      <source>(no such card)</source>
      <translation>（没有这张卡片）</translation>
    </message>
    <message>
      <source>A card cannot replace itself. Choose another one.</source>
      <translation>卡片不能取代自己。请另选一张。</translation>
    </message>
    <message>
      <source>A commit of yours seems to hold a secret. Nothing is pushed until you take it out, or tick the box below.</source>
      <translation>你的一个提交似乎含有机密。在你将它移出或勾选下方选项之前，不会推送任何内容。</translation>
    </message>
    <message>
      <source>A commit that is not pushed yet holds a credential note ({path}). Take it out, push it yourself, or set sync_credentials to yes.</source>
      <translation>尚未推送的提交中含有凭据笔记（{path}）。请将其移除、自行推送，或把 sync_credentials 设为 yes。</translation>
    </message>
    <message>
      <source>A commit that is not pushed yet holds {path} in the clear, though git-crypt should encrypt it. Take it out, or push it yourself.</source>
      <translation>一个尚未推送的提交含有明文的 {path}，而它本应由 git-crypt 加密。请将它移出提交，或自行推送。</translation>
    </message>
    <message>
      <source>A commit that is not pushed yet seems to hold a secret ({path}). Take it out, push it yourself, or allow the request about it if you have not answered yet.</source>
      <translation>一个尚未推送的提交似乎含有机密（{path}）。请将它移出提交或自行推送；若尚未答复相关请求，也可以允许它。</translation>
    </message>
    <message>
      <source>A conversation that ended earlier than this is erased.</source>
      <translation>结束时间早于此期限的对话会被抹除。</translation>
    </message>
    <message>
      <source>A credential note that git already tracks</source>
      <translation>git 已在跟踪的凭据笔记</translation>
    </message>
    <message>
      <source>A folder of their own keeps them apart from your notes.</source>
      <translation>单独的文件夹可以把记忆和你的笔记分开。</translation>
    </message>
    <message>
      <source>A folder that I already have</source>
      <translation>已有的文件夹</translation>
    </message>
    <message>
      <source>A git command took too long and was stopped.</source>
      <translation>git 命令耗时过长，已被终止。</translation>
    </message>
    <message>
      <source>A git {work} is unfinished in this repository. Finish or abort it.</source>
      <translation>此仓库中有未完成的 git {work}。请先完成或中止。</translation>
    </message>
    <message>
      <source>A memory</source>
      <translation>一条记忆</translation>
    </message>
    <message>
      <source>A name on huggingface.co, or a folder. It runs on this computer.</source>
      <translation>huggingface.co 上的名称，或一个文件夹。模型在本机运行。</translation>
    </message>
    <message>
      <source>A new conversation starts with these, so the model's provider sees them.</source>
      <translation>新对话一开始就会带上这些内容，因此模型提供商也能看到。</translation>
    </message>
    <message>
      <source>A new vault</source>
      <translation>新建笔记库</translation>
    </message>
    <message>
      <source>A note at {path} would take over the links to another of that name. Choose another.</source>
      <translation>在 {path} 新建笔记会抢走指向另一篇同名笔记的链接。请换一个名称。</translation>
    </message>
    <message>
      <source>A project's name has at most {limit} characters.</source>
      <translation>项目名最多 {limit} 个字符。</translation>
    </message>
    <message>
      <source>A pull would delete {count} notes, so sync waits. Answer in the Inbox, or with cardkeep approvals.</source>
      <translation>拉取会删除 {count} 篇笔记，同步已暂停。请在收件箱中或用 cardkeep approvals 答复。</translation>
    </message>
    <message>
      <source>A query has at most {limit} characters.</source>
      <translation>查询最多 {limit} 个字符。</translation>
    </message>
    <message>
      <source>API key</source>
      <translation>API 密钥</translation>
    </message>
    <message>
      <source>About Cardkeep</source>
      <translation>关于 Cardkeep</translation>
    </message>
    <message>
      <source>About me</source>
      <translation>关于我</translation>
    </message>
    <message>
      <source>About me file</source>
      <translation>“关于我”文件</translation>
    </message>
    <message>
      <source>About you</source>
      <translation>关于你</translation>
    </message>
    <message>
      <source>Active</source>
      <translation>有效</translation>
    </message>
    <message>
      <source>Add the server in {name}, and switch it on.</source>
      <translation>请在 {name} 中添加该服务器并启用。</translation>
    </message>
    <message>
      <source>Added an image</source>
      <translation>添加图片</translation>
    </message>
    <message>
      <source>Added to</source>
      <translation>追加内容</translation>
    </message>
    <message>
      <source>Added to {count} times</source>
      <translation>已追加 {count} 次</translation>
    </message>
    <message>
      <source>Address</source>
      <translation>地址</translation>
    </message>
    <message>
      <source>Add…</source>
      <translation>添加…</translation>
    </message>
    <message>
      <source>Advanced</source>
      <translation>高级</translation>
    </message>
    <message>
      <source>Advised card length</source>
      <translation>建议的卡片长度</translation>
    </message>
    <message>
      <source>Agent</source>
      <translation>智能体</translation>
    </message>
    <message>
      <source>Agents</source>
      <translation>智能体</translation>
    </message>
    <message>
      <source>Agents are no longer reminded of it. Archive it, or give it a later day.</source>
      <translation>不会再用它提醒智能体。可以归档，或延长有效期。</translation>
    </message>
    <message>
      <source>Agents are told of a pinned card in every conversation, and ask to change it</source>
      <translation>置顶的卡片会在每次对话中告知智能体，智能体修改前须征得你同意</translation>
    </message>
    <message>
      <source>Agents are told these first, and ask before changing them.</source>
      <translation>这些记忆会最先告诉智能体，修改前须经你同意。</translation>
    </message>
    <message>
      <source>Agents ask before they rewrite one of my own notes</source>
      <translation>智能体改写我自己的笔记前，先征求我的同意</translation>
    </message>
    <message>
      <source>Agents can only read these notes.</source>
      <translation>智能体只能读取这些笔记。</translation>
    </message>
    <message>
      <source>Agents can read and change these notes.</source>
      <translation>智能体可以读取和修改这些笔记。</translation>
    </message>
    <message>
      <source>Agents can read and edit it</source>
      <translation>智能体可读取和编辑</translation>
    </message>
    <message>
      <source>Agents can read it</source>
      <translation>智能体可读取</translation>
    </message>
    <message>
      <source>Agents can read it, and ask to edit</source>
      <translation>智能体可读取，编辑须经同意</translation>
    </message>
    <message>
      <source>Agents can still read and search.</source>
      <translation>智能体仍可读取和搜索。</translation>
    </message>
    <message>
      <source>Agents cannot make a card longer. You can.</source>
      <translation>智能体不能让卡片超过此长度，你可以。</translation>
    </message>
    <message>
      <source>Agents cannot see this folder or anything in it.</source>
      <translation>智能体看不到此文件夹及其中的任何内容。</translation>
    </message>
    <message>
      <source>Agents have used every memory.</source>
      <translation>每条记忆都被智能体用过。</translation>
    </message>
    <message>
      <source>Agents must ask to read it</source>
      <translation>智能体须经同意才能读取</translation>
    </message>
    <message>
      <source>Agents now see this note unmasked.</source>
      <translation>智能体现在看到的这篇笔记不再打码。</translation>
    </message>
    <message>
      <source>Agents read these and never change them.</source>
      <translation>智能体可以读取，但不能修改。</translation>
    </message>
    <message>
      <source>Agents see it masked, but the file holds it in plain text.</source>
      <translation>智能体看到的已被遮盖，但文件中仍是明文。</translation>
    </message>
    <message>
      <source>Agents that use HTTP stop working until you give them the new one.</source>
      <translation>使用 HTTP 的智能体在拿到新令牌前将无法连接。</translation>
    </message>
    <message>
      <source>Agents that work in {path} will be given the notes in its .memory folders. Allow only projects whose authors you trust.</source>
      <translation>在 {path} 中工作的智能体将收到其 .memory 文件夹里的笔记。请只允许作者可信的项目。</translation>
    </message>
    <message>
      <source>Agents will see it masked, but the file holds it in plain text, and so will any copy or sync of the vault. Notes in a folder named credentials are guarded better.</source>
      <translation>智能体看到的是打码后的内容，但文件中是明文，笔记库的副本和同步也一样。放在 credentials 文件夹中的笔记受到更好的保护。</translation>
    </message>
    <message>
      <source>Agents' writes are paused</source>
      <translation>已暂停智能体写入</translation>
    </message>
    <message>
      <source>Aliases</source>
      <translation>别名</translation>
    </message>
    <message>
      <source>All findings</source>
      <translation>全部问题</translation>
    </message>
    <message>
      <source>All memories</source>
      <translation>全部记忆</translation>
    </message>
    <message>
      <source>All projects</source>
      <translation>全部项目</translation>
    </message>
    <message>
      <source>Allow</source>
      <translation>允许</translation>
    </message>
    <message>
      <source>Allowing gives the notes in this project's .memory folders to agents that work there, from now on. They can instruct an agent, so allow only what you trust.</source>
      <translation>允许后，此项目 .memory 文件夹中的笔记今后都会提供给在该项目中工作的智能体。这些笔记可以指挥智能体，请只允许你信任的项目。</translation>
    </message>
    <message>
      <source>Allowing makes it an ordinary folder. Keeping it guarded adds it to your settings.</source>
      <translation>允许后，它就是普通文件夹。继续保护则会把它加入你的设置。</translation>
    </message>
    <message>
      <source>Allowing opens all credential notes to this agent for {minutes} minutes. What it reads is sent to its model.</source>
      <translation>允许后，此智能体可在 {minutes} 分钟内访问全部凭据笔记。它读到的内容会发送给其模型。</translation>
    </message>
    <message>
      <source>Allow…</source>
      <translation>允许…</translation>
    </message>
    <message>
      <source>Also changed: {names}</source>
      <translation>同时更改：{names}</translation>
    </message>
    <message>
      <source>Always</source>
      <translation>总是</translation>
    </message>
    <message>
      <source>Always given whole</source>
      <translation>始终提供全文</translation>
    </message>
    <message>
      <source>An empty folder stands where the vault {path} was. Connect its drive. To start afresh there instead, put a note or a folder into it yourself.</source>
      <translation>笔记库 {path} 原来的位置现在是一个空文件夹。请连接它所在的磁盘。如果想在那里重新开始，请自己往里面放一篇笔记或一个文件夹。</translation>
    </message>
    <message>
      <source>An indexed vault has domains and generated index files.</source>
      <translation>索引式笔记库按领域分类，并带有自动生成的索引文件。</translation>
    </message>
    <message>
      <source>Another Cardkeep is syncing this repository.</source>
      <translation>另一个 Cardkeep 正在同步此仓库。</translation>
    </message>
    <message>
      <source>Another editor</source>
      <translation>其他编辑器</translation>
    </message>
    <message>
      <source>Another git command ran during the sync.</source>
      <translation>同步期间运行了其他 git 命令。</translation>
    </message>
    <message>
      <source>Another machine has deleted these {count} notes.</source>
      <translation>另一台电脑删除了这 {count} 篇笔记。</translation>
    </message>
    <message>
      <source>Another machine has lifted this folder's guard. Here it holds until you answer.</source>
      <translation>另一台电脑解除了对此文件夹的保护。在你答复之前，本机仍会保护它。</translation>
    </message>
    <message>
      <source>Another note is at {path} now. Rename that one first.</source>
      <translation>{path} 现在是另一篇笔记。请先将其重命名。</translation>
    </message>
    <message>
      <source>Another process has held Cardkeep's files for {seconds} seconds without answering. End that Python program or suspended command, and try again.</source>
      <translation>另一个进程已占用 Cardkeep 的文件 {seconds} 秒且没有响应。请结束那个 Python 程序或被挂起的命令，然后重试。</translation>
    </message>
    <message>
      <source>Any other MCP client</source>
      <translation>其他 MCP 客户端</translation>
    </message>
    <message>
      <source>Application</source>
      <translation>应用</translation>
    </message>
    <message>
      <source>Apply</source>
      <translation>应用</translation>
    </message>
    <message>
      <source>Approved</source>
      <translation>已确认</translation>
    </message>
    <message>
      <source>Archive</source>
      <translation>归档</translation>
    </message>
    <message>
      <source>Archived</source>
      <translation>已归档</translation>
    </message>
    <message>
      <source>Ask again about held files</source>
      <translation>重新询问暂缓的文件</translation>
    </message>
    <message>
      <source>Ask before deleting</source>
      <translation>删除前询问</translation>
    </message>
    <message>
      <source>Ask before rewriting</source>
      <translation>改写前先询问</translation>
    </message>
    <message>
      <source>Ask me</source>
      <translation>询问我</translation>
    </message>
    <message>
      <source>Asking for the download… Untick it to go on without.</source>
      <translation>正在查询下载… 取消勾选可跳过。</translation>
    </message>
    <message>
      <source>Asking for the size of {model}…</source>
      <translation>正在查询 {model} 的大小…</translation>
    </message>
    <message>
      <source>At most {limit} images are copied at once.</source>
      <translation>一次最多复制 {limit} 张图片。</translation>
    </message>
    <message>
      <source>Back</source>
      <translation>上一步</translation>
    </message>
    <message>
      <source>Backlinks</source>
      <translation>反向链接</translation>
    </message>
    <message>
      <source>Before the change above</source>
      <translation>在上面那次更改之前</translation>
    </message>
    <message>
      <source>Best match</source>
      <translation>最相关</translation>
    </message>
    <message>
      <source>Both</source>
      <translation>都对</translation>
    </message>
    <message>
      <source>Both changed the same lines in {count} place. Both versions are there, yours first, from line {lines}.</source>
      <translation>双方在 {count} 处修改了相同的行。两个版本都已保留，你的在前，从第 {lines} 行开始。</translation>
    </message>
    <message>
      <source>Both changed the same lines in {count} places. Both versions are there, yours first, from lines {lines}.</source>
      <translation>双方在 {count} 处修改了相同的行。两个版本都已保留，你的在前，分别从第 {lines} 行开始。</translation>
    </message>
    <message>
      <source>Both sides changed this note. This is the other version.</source>
      <translation>两边都修改了这篇笔记。这是另一个版本。</translation>
    </message>
    <message>
      <source>Both this machine and the remote have changed {path}, which Cardkeep does not manage. Commit and merge it with git.</source>
      <translation>本机和远程都修改了 {path}，而它不归 Cardkeep 管理。请用 git 提交并合并。</translation>
    </message>
    <message>
      <source>Both versions are safe. Choose one, or merge them.</source>
      <translation>两个版本都还在。请选择其一，或将它们合并。</translation>
    </message>
    <message>
      <source>Briefing size</source>
      <translation>简报大小</translation>
    </message>
    <message>
      <source>Bring back</source>
      <translation>取消忽略</translation>
    </message>
    <message>
      <source>Bring back {count} card that was imported before and deleted since</source>
      <translation>找回以前导入、后来删除的 {count} 张卡片</translation>
    </message>
    <message>
      <source>Bring back {count} cards that were imported before and deleted since</source>
      <translation>找回以前导入、后来删除的 {count} 张卡片</translation>
    </message>
    <message>
      <source>Bring in memories from another tool, after a preview.</source>
      <translation>先预览，再从其他工具导入记忆。</translation>
    </message>
    <message>
      <source>Bring this text back</source>
      <translation>找回这段文字</translation>
    </message>
    <message>
      <source>Bring this text back…</source>
      <translation>找回这段文字…</translation>
    </message>
    <message>
      <source>Bring up a memory only once you have kept its latest change.</source>
      <translation>只有在你保留了一条记忆的最新修改之后，才主动提起它。</translation>
    </message>
    <message>
      <source>Bring your memories along</source>
      <translation>带上已有的记忆</translation>
    </message>
    <message>
      <source>Brought back.</source>
      <translation>已取消忽略。</translation>
    </message>
    <message>
      <source>Built with Qt, under the LGPL.</source>
      <translation>基于 Qt 构建，Qt 采用 LGPL 许可。</translation>
    </message>
    <message>
      <source>By kind</source>
      <translation>按类别</translation>
    </message>
    <message>
      <source>By meaning</source>
      <translation>语义搜索</translation>
    </message>
    <message>
      <source>By project</source>
      <translation>按项目</translation>
    </message>
    <message>
      <source>Bytes for the prompt and the index together.</source>
      <translation>提示词与索引合计的字节数。</translation>
    </message>
    <message>
      <source>Bytes of memories that each conversation starts with.</source>
      <translation>每次对话开始时带上的记忆，以字节计。</translation>
    </message>
    <message>
      <source>Calling Cardkeep as {name} would…</source>
      <translation>正在按 {name} 的方式调用 Cardkeep…</translation>
    </message>
    <message>
      <source>Calls and results {count}</source>
      <translation>调用与结果 {count}</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cancelled. Nothing was imported.</source>
      <translation>已取消，没有导入任何内容。</translation>
    </message>
    <message>
      <source>Card</source>
      <translation>卡片</translation>
    </message>
    <message>
      <source>Cardkeep adds itself to the agent's settings, and keeps a backup of them.</source>
      <translation>Cardkeep 会把自己加入智能体的配置，并备份原配置。</translation>
    </message>
    <message>
      <source>Cardkeep can keep what you and your agents said, so that you and any agent can search it later. An agent's provider sees what that agent finds.</source>
      <translation>Cardkeep 可以保留你和智能体说过的话，供你和任何智能体日后搜索。智能体搜到的内容，其模型提供商也会看到。</translation>
    </message>
    <message>
      <source>Cardkeep carries on by itself once that is put right.</source>
      <translation>问题解决后，Cardkeep 会自动恢复。</translation>
    </message>
    <message>
      <source>Cardkeep does not understand {count} of {client}'s transcripts, so it keeps nothing new from them. A newer Cardkeep may.</source>
      <translation>Cardkeep 无法识别 {client} 的 {count} 份对话记录，因此不会从中保存新内容。更新的版本也许可以。</translation>
    </message>
    <message>
      <source>Cardkeep follows it by a title or an alias, but Obsidian does not.</source>
      <translation>Cardkeep 能按标题或别名找到它，但 Obsidian 不能。</translation>
    </message>
    <message>
      <source>Cardkeep has not answered for {seconds} seconds. Resume or end its process, and then check whether the request took effect.</source>
      <translation>Cardkeep 已有 {seconds} 秒没有响应。请恢复或结束它的进程，然后检查请求是否已生效。</translation>
    </message>
    <message>
      <source>Cardkeep hit an unexpected error. Its log says where.</source>
      <translation>Cardkeep 遇到了意外错误，日志中记有出错位置。</translation>
    </message>
    <message>
      <source>Cardkeep is already running. Stop it first.</source>
      <translation>Cardkeep 已在运行。请先将其停止。</translation>
    </message>
    <message>
      <source>Cardkeep is running, but has not answered for {seconds} seconds. Resume or end its process, and try again.</source>
      <translation>Cardkeep 正在运行，但已有 {seconds} 秒没有响应。请恢复或结束它的进程，然后重试。</translation>
    </message>
    <message>
      <source>Cardkeep is stopping.</source>
      <translation>Cardkeep 正在退出。</translation>
    </message>
    <message>
      <source>Cardkeep is switched off in this agent's own settings. Switch it on there.</source>
      <translation>此智能体在自己的设置中停用了 Cardkeep。请在那里启用。</translation>
    </message>
    <message>
      <source>Cardkeep keeps a copy of what you and the model said, on this computer. Any connected agent can search it, so another agent, and with it that agent's provider, may be shown these words. Tool results are left out, and secrets that Cardkeep recognises are masked.</source>
      <translation>Cardkeep 会在这台电脑上保存一份你和模型说过的话。任何已连接的智能体都能搜索它，因此这些话可能会被另一个智能体及其模型提供商看到。工具结果不会保存，Cardkeep 能识别的机密会被遮盖。</translation>
    </message>
    <message>
      <source>Cardkeep leaves this file as it is until you mend it.</source>
      <translation>在你修复之前，Cardkeep 不会改动此文件。</translation>
    </message>
    <message>
      <source>Cardkeep makes the vault a git repository. Nothing is pushed yet.</source>
      <translation>Cardkeep 会把笔记库设为 git 仓库。此时还不会推送任何内容。</translation>
    </message>
    <message>
      <source>Cardkeep met an error that it did not expect ({name}). Your notes are safe. The log in {folder} says where it happened.</source>
      <translation>Cardkeep 遇到了意外错误（{name}）。你的笔记是安全的。出错位置记录在 {folder} 的日志中。</translation>
    </message>
    <message>
      <source>Cardkeep stopped during the sync. The next one completes it.</source>
      <translation>Cardkeep 在同步期间退出。下次同步会继续完成。</translation>
    </message>
    <message>
      <source>Cardkeep will commit this vault, and sync it with the branch {branch} of {url}.</source>
      <translation>Cardkeep 将提交此笔记库，并与 {url} 的 {branch} 分支同步。</translation>
    </message>
    <message>
      <source>Cardkeep's copy is erased for good, and is not read in again. The agent's own transcript stays, and so do memories that came from it.</source>
      <translation>Cardkeep 的副本将被永久抹除，也不会再次读入。智能体自己的对话记录以及由此产生的记忆仍会保留。</translation>
    </message>
    <message>
      <source>Cards</source>
      <translation>卡片</translation>
    </message>
    <message>
      <source>Cards read</source>
      <translation>读取卡片</translation>
    </message>
    <message>
      <source>Cards that link here</source>
      <translation>链接到这里的卡片</translation>
    </message>
    <message>
      <source>Cards to link to</source>
      <translation>可链接的卡片</translation>
    </message>
    <message>
      <source>Change {id} has been undone already.</source>
      <translation>修改 {id} 已经撤销过了。</translation>
    </message>
    <message>
      <source>Changed lately</source>
      <translation>最近更改</translation>
    </message>
    <message>
      <source>Changed with it: {names}</source>
      <translation>一并更改：{names}</translation>
    </message>
    <message>
      <source>Changed, with your approval</source>
      <translation>已修改（经你同意）</translation>
    </message>
    <message>
      <source>Changes</source>
      <translation>修改</translation>
    </message>
    <message>
      <source>Change…</source>
      <translation>更改…</translation>
    </message>
    <message>
      <source>Characters in the reply to one search.</source>
      <translation>单次搜索回复的字符数。</translation>
    </message>
    <message>
      <source>Characters shown of each result.</source>
      <translation>每条结果显示的字符数。</translation>
    </message>
    <message>
      <source>Check folders…</source>
      <translation>检查文件夹…</translation>
    </message>
    <message>
      <source>Check the merged text</source>
      <translation>检查合并结果</translation>
    </message>
    <message>
      <source>Checking…</source>
      <translation>正在检查…</translation>
    </message>
    <message>
      <source>Choose a file</source>
      <translation>选择文件</translation>
    </message>
    <message>
      <source>Choose a folder</source>
      <translation>选择文件夹</translation>
    </message>
    <message>
      <source>Choose a folder or name a new one. Leave it empty for the top of the vault.</source>
      <translation>选择文件夹或输入新名称。留空则移到笔记库根目录。</translation>
    </message>
    <message>
      <source>Choose a folder, or type its whole path.</source>
      <translation>请选择文件夹，或输入完整路径。</translation>
    </message>
    <message>
      <source>Choose a project, or type its name.</source>
      <translation>选择一个项目，或输入项目名称。</translation>
    </message>
    <message>
      <source>Choose a vault…</source>
      <translation>选择笔记库…</translation>
    </message>
    <message>
      <source>Choose one from the list, or search for something that was said.</source>
      <translation>从列表中选择一段，或搜索说过的话。</translation>
    </message>
    <message>
      <source>Choose one from the list, or search.</source>
      <translation>从列表中选一张，或者搜索。</translation>
    </message>
    <message>
      <source>Choose the other card from the list.</source>
      <translation>请从列表中选择另一张卡片。</translation>
    </message>
    <message>
      <source>Choose…</source>
      <translation>选择…</translation>
    </message>
    <message>
      <source>Claude Code's own memory</source>
      <translation>Claude Code 自带的记忆</translation>
    </message>
    <message>
      <source>Clear the record</source>
      <translation>清除记录</translation>
    </message>
    <message>
      <source>Clear the record?</source>
      <translation>要清除记录吗？</translation>
    </message>
    <message>
      <source>Clear the record…</source>
      <translation>清除记录…</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Close window</source>
      <translation>关闭窗口</translation>
    </message>
    <message>
      <source>Codex skips Cardkeep's hooks until you trust them. Type /hooks in Codex, and trust each one.</source>
      <translation>在你信任之前，Codex 会跳过 Cardkeep 的钩子。请在 Codex 中输入 /hooks，并逐个信任。</translation>
    </message>
    <message>
      <source>Commands</source>
      <translation>命令</translation>
    </message>
    <message>
      <source>Compare two cards</source>
      <translation>比较两张卡片</translation>
    </message>
    <message>
      <source>Compare…</source>
      <translation>比较…</translation>
    </message>
    <message>
      <source>Comparing cards: {count} to go</source>
      <translation>正在比较卡片：还剩 {count} 张</translation>
    </message>
    <message>
      <source>Comparing with the vault…</source>
      <translation>正在与笔记库比较…</translation>
    </message>
    <message>
      <source>Conflict copies</source>
      <translation>冲突副本</translation>
    </message>
    <message>
      <source>Conflicts and files that are not synced</source>
      <translation>冲突和未同步的文件</translation>
    </message>
    <message>
      <source>Connect</source>
      <translation>连接</translation>
    </message>
    <message>
      <source>Connect an agent</source>
      <translation>连接智能体</translation>
    </message>
    <message>
      <source>Connect {name}</source>
      <translation>连接 {name}</translation>
    </message>
    <message>
      <source>Connected</source>
      <translation>已连接</translation>
    </message>
    <message>
      <source>Context</source>
      <translation>上下文</translation>
    </message>
    <message>
      <source>Context folder</source>
      <translation>上下文文件夹</translation>
    </message>
    <message>
      <source>Context size</source>
      <translation>上下文大小</translation>
    </message>
    <message>
      <source>Context {count}</source>
      <translation>上下文 {count}</translation>
    </message>
    <message>
      <source>Contradictions</source>
      <translation>相互矛盾</translation>
    </message>
    <message>
      <source>Conversation</source>
      <translation>对话</translation>
    </message>
    <message>
      <source>Conversations</source>
      <translation>过往对话</translation>
    </message>
    <message>
      <source>Copied.</source>
      <translation>已复制。</translation>
    </message>
    <message>
      <source>Copy</source>
      <translation>复制</translation>
    </message>
    <message>
      <source>Copy outside images</source>
      <translation>复制库外图片</translation>
    </message>
    <message>
      <source>Copy the settings for another MCP client</source>
      <translation>复制供其他 MCP 客户端使用的配置</translation>
    </message>
    <message>
      <source>Could not be read</source>
      <translation>无法读取</translation>
    </message>
    <message>
      <source>Create</source>
      <translation>创建</translation>
    </message>
    <message>
      <source>Create the linked card</source>
      <translation>创建被链接的卡片</translation>
    </message>
    <message>
      <source>Created</source>
      <translation>创建</translation>
    </message>
    <message>
      <source>Created the folder {folder}.</source>
      <translation>已创建文件夹 {folder}。</translation>
    </message>
    <message>
      <source>Credential folders</source>
      <translation>凭据文件夹</translation>
    </message>
    <message>
      <source>Credentials belong in a folder named credentials.</source>
      <translation>凭据应放在名为 credentials 的文件夹中。</translation>
    </message>
    <message>
      <source>Credentials need the user's consent, and the user will decide in Cardkeep. Do not call again until they say so.</source>
      <translation>访问凭据需要用户同意，用户将在 Cardkeep 中决定。在此之前请勿再次调用。</translation>
    </message>
    <message>
      <source>Credentials need the user's consent.</source>
      <translation>访问凭据需要用户同意。</translation>
    </message>
    <message>
      <source>Current</source>
      <translation>有效</translation>
    </message>
    <message>
      <source>Cut</source>
      <translation>剪切</translation>
    </message>
    <message>
      <source>DSH has settings for {plugin} ({profiles}), which Cardkeep can take over.</source>
      <translation>DSH 中有 {plugin} 的设置（{profiles}），Cardkeep 可以沿用。</translation>
    </message>
    <message>
      <source>DSH's own files stay as they are.</source>
      <translation>DSH 自己的文件保持不变。</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>深色</translation>
    </message>
    <message>
      <source>Days of history</source>
      <translation>历史保留天数</translation>
    </message>
    <message>
      <source>Days of history is {count}, so these figures are incomplete.</source>
      <translation>历史保留天数为 {count}，因此这些数字不完整。</translation>
    </message>
    <message>
      <source>Days to keep</source>
      <translation>保留天数</translation>
    </message>
    <message>
      <source>Dead links</source>
      <translation>失效链接</translation>
    </message>
    <message>
      <source>Dead links, secrets and duplicates in your notes will be listed here.</source>
      <translation>笔记中的失效链接、机密和重复内容会列在这里。</translation>
    </message>
    <message>
      <source>Decide later</source>
      <translation>稍后决定</translation>
    </message>
    <message>
      <source>Decline</source>
      <translation>拒绝</translation>
    </message>
    <message>
      <source>Declining also refuses the same request for {minutes} minutes.</source>
      <translation>拒绝后，{minutes} 分钟内相同的请求也会被拒绝。</translation>
    </message>
    <message>
      <source>Declining lasts: the same request is refused until the card changes.</source>
      <translation>拒绝会持续生效：在卡片更改之前，相同的请求都会被拒绝。</translation>
    </message>
    <message>
      <source>Declining lasts: you are not asked again, but can trust the project in Settings.</source>
      <translation>拒绝会持续生效：以后不再询问，但你可以在设置中信任此项目。</translation>
    </message>
    <message>
      <source>Delete them</source>
      <translation>删除这些笔记</translation>
    </message>
    <message>
      <source>Delete this one…</source>
      <translation>删除这张…</translation>
    </message>
    <message>
      <source>Delete {count} cards?</source>
      <translation>删除 {count} 张卡片？</translation>
    </message>
    <message>
      <source>Delete “{title}”?</source>
      <translation>删除“{title}”？</translation>
    </message>
    <message>
      <source>Delete…</source>
      <translation>删除…</translation>
    </message>
    <message>
      <source>Details</source>
      <translation>详情</translation>
    </message>
    <message>
      <source>Detect</source>
      <translation>自动识别</translation>
    </message>
    <message>
      <source>Discard</source>
      <translation>放弃</translation>
    </message>
    <message>
      <source>Discard your edits to the merged text?</source>
      <translation>放弃对合并文本的修改？</translation>
    </message>
    <message>
      <source>Disconnect</source>
      <translation>断开</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>关闭提示</translation>
    </message>
    <message>
      <source>Dismiss for good</source>
      <translation>永久忽略</translation>
    </message>
    <message>
      <source>Dismissed</source>
      <translation>已忽略</translation>
    </message>
    <message>
      <source>Dismissed. The filter can bring it back.</source>
      <translation>已忽略。可通过筛选找回。</translation>
    </message>
    <message>
      <source>Done. History in the Inbox can undo it.</source>
      <translation>已完成。可在收件箱的“历史”中撤销。</translation>
    </message>
    <message>
      <source>Download</source>
      <translation>下载</translation>
    </message>
    <message>
      <source>Downloading the model: {done} of {total}</source>
      <translation>正在下载模型：{done} / {total}</translation>
    </message>
    <message>
      <source>Downloading the model…</source>
      <translation>正在下载模型…</translation>
    </message>
    <message>
      <source>Draft</source>
      <translation>草稿</translation>
    </message>
    <message>
      <source>Duplicates</source>
      <translation>重名卡片</translation>
    </message>
    <message>
      <source>Each commit names you as {author}.</source>
      <translation>每次提交的作者为 {author}。</translation>
    </message>
    <message>
      <source>Earlier messages</source>
      <translation>更早的消息</translation>
    </message>
    <message>
      <source>Edit</source>
      <translation>编辑</translation>
    </message>
    <message>
      <source>Edit the Markdown</source>
      <translation>编辑 Markdown</translation>
    </message>
    <message>
      <source>Edited</source>
      <translation>编辑</translation>
    </message>
    <message>
      <source>Edited outside Cardkeep</source>
      <translation>在 Cardkeep 之外编辑</translation>
    </message>
    <message>
      <source>Erase</source>
      <translation>抹除</translation>
    </message>
    <message>
      <source>Erase for good</source>
      <translation>永久抹除</translation>
    </message>
    <message>
      <source>Erase for good instead of moving to the trash</source>
      <translation>永久抹除，而不是移到回收站</translation>
    </message>
    <message>
      <source>Erase this conversation?</source>
      <translation>抹除这段对话？</translation>
    </message>
    <message>
      <source>Erase what was kept of {name}?</source>
      <translation>抹除已保存的 {name} 对话？</translation>
    </message>
    <message>
      <source>Erase {count} conversations?</source>
      <translation>抹除 {count} 段对话？</translation>
    </message>
    <message>
      <source>Erased</source>
      <translation>抹除</translation>
    </message>
    <message>
      <source>Erased.</source>
      <translation>已抹除。</translation>
    </message>
    <message>
      <source>Erase…</source>
      <translation>抹除…</translation>
    </message>
    <message>
      <source>Erasing also removes every earlier version. It cannot be undone.</source>
      <translation>抹除会同时清除所有历史版本，且无法撤销。</translation>
    </message>
    <message>
      <source>Erasing also removes its conflict copies: {names}</source>
      <translation>抹除时，它的冲突副本也会一并抹除：{names}</translation>
    </message>
    <message>
      <source>Erasing for good always needs you.</source>
      <translation>永久抹除始终需要你确认。</translation>
    </message>
    <message>
      <source>Erasing removes Cardkeep's earlier versions and cannot be undone. The vault is in a git repository: what was committed stays in git's history, on the remote too.</source>
      <translation>抹除会清除 Cardkeep 保存的历史版本，且无法撤销。笔记库位于 git 仓库中：已提交的内容仍会留在 git 历史里，远程仓库也一样。</translation>
    </message>
    <message>
      <source>Estimated at {count} bytes a token, counting each text once. A provider may bill it again at every turn.</source>
      <translation>按每 {count} 字节一个 token 估算，每段文字只计一次。提供商可能在每一轮对话中重复计费。</translation>
    </message>
    <message>
      <source>Every earlier state of this card</source>
      <translation>这张卡片以前的每个版本</translation>
    </message>
    <message>
      <source>Every memory is current.</source>
      <translation>所有记忆都仍然有效。</translation>
    </message>
    <message>
      <source>Everyone</source>
      <translation>所有人</translation>
    </message>
    <message>
      <source>Everything</source>
      <translation>全部</translation>
    </message>
    <message>
      <source>Everything is saved.</source>
      <translation>所有内容都已保存。</translation>
    </message>
    <message>
      <source>Exclude a project</source>
      <translation>排除项目</translation>
    </message>
    <message>
      <source>Exclude “{name}”?</source>
      <translation>排除“{name}”？</translation>
    </message>
    <message>
      <source>Excluded projects</source>
      <translation>排除的项目</translation>
    </message>
    <message>
      <source>Expired</source>
      <translation>已过期</translation>
    </message>
    <message>
      <source>File…</source>
      <translation>文件…</translation>
    </message>
    <message>
      <source>Fill in what is missing</source>
      <translation>补全缺失项</translation>
    </message>
    <message>
      <source>Find a note or a command</source>
      <translation>查找笔记或命令</translation>
    </message>
    <message>
      <source>Find a note or a command (Ctrl+K)</source>
      <translation>查找笔记或命令（Ctrl+K）</translation>
    </message>
    <message>
      <source>Find a note or a command…</source>
      <translation>查找笔记或命令…</translation>
    </message>
    <message>
      <source>Find in this card</source>
      <translation>在这张卡片中查找</translation>
    </message>
    <message>
      <source>Finds other words and other languages. You see the download's size first.</source>
      <translation>能找到不同说法和其他语言。下载前会先显示大小。</translation>
    </message>
    <message>
      <source>First known text</source>
      <translation>最早的内容</translation>
    </message>
    <message>
      <source>Fixed</source>
      <translation>修复</translation>
    </message>
    <message>
      <source>Folder</source>
      <translation>文件夹</translation>
    </message>
    <message>
      <source>Folders</source>
      <translation>文件夹</translation>
    </message>
    <message>
      <source>Folders go at most {limit} levels deep.</source>
      <translation>文件夹最多 {limit} 层。</translation>
    </message>
    <message>
      <source>Folders that agents may read</source>
      <translation>智能体可以读取的文件夹</translation>
    </message>
    <message>
      <source>Folders that are hidden from agents are pushed too, and so is the trash. Whoever can read the remote can read them.</source>
      <translation>对智能体隐藏的文件夹和回收站也会被推送。能读取远程仓库的人都能看到它们。</translation>
    </message>
    <message>
      <source>Folders that start with _ now hold cards. Agents could not see these before, so they were added to the hidden folders: {folders}.</source>
      <translation>以 _ 开头的文件夹现在也存放卡片。智能体以前看不到下列文件夹，因此已把它们加入隐藏文件夹：{folders}。</translation>
    </message>
    <message>
      <source>Folder…</source>
      <translation>文件夹…</translation>
    </message>
    <message>
      <source>Follow the system</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>For agents that speak MCP over HTTP.</source>
      <translation>供通过 HTTP 使用 MCP 的智能体连接。</translation>
    </message>
    <message>
      <source>For agents, these do not exist.</source>
      <translation>对智能体而言，这些文件夹不存在。</translation>
    </message>
    <message>
      <source>For credential notes that git already tracks. None is ever added.</source>
      <translation>仅针对 git 已跟踪的凭据笔记，不会新增跟踪。</translation>
    </message>
    <message>
      <source>For images that a card embeds from outside the vault.</source>
      <translation>针对卡片中嵌入的笔记库之外的图片。</translation>
    </message>
    <message>
      <source>For removing much of one of your own notes, and for changing a pinned card.</source>
      <translation>适用于大量删减你自己的笔记，以及修改置顶卡片。</translation>
    </message>
    <message>
      <source>Forget it</source>
      <translation>不再保护</translation>
    </message>
    <message>
      <source>From the MCP memory server's file, a basic-memory project, or a folder of Markdown such as Claude Code's memory. The source is never changed.</source>
      <translation>可导入 MCP 记忆服务器的文件、basic-memory 项目，或 Markdown 文件夹（如 Claude Code 的记忆）。来源不会被修改。</translation>
    </message>
    <message>
      <source>Gemini CLI connects only in folders that you trust, and you have trusted none. It asks when you start it in one.</source>
      <translation>Gemini CLI 只在你信任的文件夹中连接，而你还没有信任任何文件夹。在文件夹中启动它时，它会询问。</translation>
    </message>
    <message>
      <source>Gemini CLI will not connect in {path}, which you have not trusted. Start it there, and type /permissions.</source>
      <translation>你尚未信任 {path}，Gemini CLI 不会在其中连接。请在那里启动它，并输入 /permissions。</translation>
    </message>
    <message>
      <source>General</source>
      <translation>通用</translation>
    </message>
    <message>
      <source>Git already tracks {count} credential note: {names}. What it has committed stays in its history.</source>
      <translation>git 已在跟踪 {count} 篇凭据笔记：{names}。已提交的内容会留在 git 历史里。</translation>
    </message>
    <message>
      <source>Git already tracks {count} credential notes: {names}. What it has committed stays in its history.</source>
      <translation>git 已在跟踪 {count} 篇凭据笔记：{names}。已提交的内容会留在 git 历史里。</translation>
    </message>
    <message>
      <source>Git does not know who you are. Set its user.name and user.email.</source>
      <translation>Git 不知道你是谁。请设置 user.name 和 user.email。</translation>
    </message>
    <message>
      <source>Git has an unresolved conflict in {path}. Resolve it.</source>
      <translation>Git 在 {path} 中有未解决的冲突。请先解决。</translation>
    </message>
    <message>
      <source>Git ignored or encrypted {path} until another machine changed the rules or the note was moved.</source>
      <translation>在另一台电脑更改规则或笔记被移动之前，git 一直忽略或加密 {path}。</translation>
    </message>
    <message>
      <source>Git ignores this here, so your changes stay</source>
      <translation>git 在本机忽略它，因此你的修改留在本机</translation>
    </message>
    <message>
      <source>Git ignores this, so the guard does not travel</source>
      <translation>Git 忽略了此文件，因此这项保护不会同步</translation>
    </message>
    <message>
      <source>Git is locked by {lock}. If no git is running, delete it.</source>
      <translation>Git 被 {lock} 锁定。如果没有 git 在运行，请删除该文件。</translation>
    </message>
    <message>
      <source>Git is not installed, or not on the PATH.</source>
      <translation>未安装 Git，或它不在 PATH 中。</translation>
    </message>
    <message>
      <source>Git puts these on each change, for this vault only.</source>
      <translation>Git 会把它们记在每次更改上，仅用于此笔记库。</translation>
    </message>
    <message>
      <source>Git's pre-commit hook refused the commit ({reason}).</source>
      <translation>git 的 pre-commit 钩子拒绝了提交（{reason}）。</translation>
    </message>
    <message>
      <source>Give a path inside the vault, such as work/Name.md.</source>
      <translation>请给出笔记库内的路径，例如 work/Name.md。</translation>
    </message>
    <message>
      <source>Give an agent the memories that a message is about.</source>
      <translation>把与消息相关的记忆交给智能体。</translation>
    </message>
    <message>
      <source>Give either the changes' ids, or a client and a time.</source>
      <translation>请给出修改的编号，或者客户端和时间，二者只能选一。</translation>
    </message>
    <message>
      <source>Give either the ids of the changes to keep, or --all.</source>
      <translation>请给出要保留的更改的编号，或使用 --all，二者选一。</translation>
    </message>
    <message>
      <source>Give the address of a git repository, such as git@github.com:you/notes.git, or the whole path of a folder.</source>
      <translation>请填写 git 仓库的地址（如 git@github.com:you/notes.git），或文件夹的完整路径。</translation>
    </message>
    <message>
      <source>Give the card's title or path.</source>
      <translation>请给出卡片的标题或路径。</translation>
    </message>
    <message>
      <source>Give the ids of conversations, or one client.</source>
      <translation>请给出对话的 ID，或一个客户端。</translation>
    </message>
    <message>
      <source>Give this card to every conversation</source>
      <translation>把这张卡片提供给每次对话</translation>
    </message>
    <message>
      <source>Give your name and an email address. Git puts them on each commit.</source>
      <translation>请填写你的名字和电子邮件地址。Git 会把它们记在每次提交上。</translation>
    </message>
    <message>
      <source>Given as context</source>
      <translation>作为上下文提供</translation>
    </message>
    <message>
      <source>Given to every conversation</source>
      <translation>提供给每次对话</translation>
    </message>
    <message>
      <source>Given to every conversation. If empty, user.md in the vault.</source>
      <translation>会提供给每次对话。留空则为笔记库中的 user.md。</translation>
    </message>
    <message>
      <source>Go back</source>
      <translation>后退</translation>
    </message>
    <message>
      <source>Go forward</source>
      <translation>前进</translation>
    </message>
    <message>
      <source>Guard secrets</source>
      <translation>保护机密</translation>
    </message>
    <message>
      <source>Hand edit rescued</source>
      <translation>救回手动编辑</translation>
    </message>
    <message>
      <source>Has the same title as {path}</source>
      <translation>与 {path} 标题相同</translation>
    </message>
    <message>
      <source>Health</source>
      <translation>健康检查</translation>
    </message>
    <message>
      <source>Held back, as git ignored or encrypted it until now</source>
      <translation>已暂缓：此前 git 一直忽略或加密它</translation>
    </message>
    <message>
      <source>Held back, as it seems to hold a secret</source>
      <translation>已暂扣，因为似乎含有机密</translation>
    </message>
    <message>
      <source>Held until {day}</source>
      <translation>有效期至 {day}</translation>
    </message>
    <message>
      <source>Hidden</source>
      <translation>隐藏</translation>
    </message>
    <message>
      <source>Hidden folders</source>
      <translation>隐藏的文件夹</translation>
    </message>
    <message>
      <source>Hidden from agents</source>
      <translation>对智能体隐藏</translation>
    </message>
    <message>
      <source>Hidden from agents, and would be pushed</source>
      <translation>对智能体隐藏，但将被推送</translation>
    </message>
    <message>
      <source>History</source>
      <translation>历史</translation>
    </message>
    <message>
      <source>Holds until</source>
      <translation>有效期至</translation>
    </message>
    <message>
      <source>Holds until {day}</source>
      <translation>有效期至 {day}</translation>
    </message>
    <message>
      <source>Hooks are switched off in {path}, so the agent gets no reminders.</source>
      <translation>{path} 中关闭了钩子，因此智能体收不到提醒。</translation>
    </message>
    <message>
      <source>How long a change can be undone.</source>
      <translation>修改在多长时间内可以撤销。</translation>
    </message>
    <message>
      <source>How many an agent gets unless it asks for more.</source>
      <translation>智能体未指定时返回的条数。</translation>
    </message>
    <message>
      <source>How much should agents find?</source>
      <translation>让智能体能找到多少内容？</translation>
    </message>
    <message>
      <source>How often a sync runs.</source>
      <translation>多久同步一次。</translation>
    </message>
    <message>
      <source>How the client connects</source>
      <translation>客户端的连接方式</translation>
    </message>
    <message>
      <source>If its notes are somewhere else now, check what agents may do there.</source>
      <translation>如果其中的笔记已移到别处，请检查智能体在那里的权限。</translation>
    </message>
    <message>
      <source>If only one is still true, let it replace the other. Nothing is deleted that way, and agents are given the true one.</source>
      <translation>如果只有一张仍然成立，就让它取代另一张。这样不会删除任何内容，智能体得到的是成立的那张。</translation>
    </message>
    <message>
      <source>Import</source>
      <translation>导入</translation>
    </message>
    <message>
      <source>Import a file or folder…</source>
      <translation>导入文件或文件夹…</translation>
    </message>
    <message>
      <source>Import its own memory, after a preview</source>
      <translation>预览后导入它自带的记忆</translation>
    </message>
    <message>
      <source>Import memories</source>
      <translation>导入记忆</translation>
    </message>
    <message>
      <source>Importance</source>
      <translation>重要性</translation>
    </message>
    <message>
      <source>Important</source>
      <translation>重要</translation>
    </message>
    <message>
      <source>Imported</source>
      <translation>导入</translation>
    </message>
    <message>
      <source>Imported from {tool} into {folder}.</source>
      <translation>已导入到 {folder}，来源：{tool}。</translation>
    </message>
    <message>
      <source>Import…</source>
      <translation>导入…</translation>
    </message>
    <message>
      <source>In the trash</source>
      <translation>在回收站中</translation>
    </message>
    <message>
      <source>In the trash, and would be pushed</source>
      <translation>在回收站中，但将被推送</translation>
    </message>
    <message>
      <source>In the tray, so that agents always find it.</source>
      <translation>在托盘中运行，智能体随时都能找到它。</translation>
    </message>
    <message>
      <source>In the vault {path}</source>
      <translation>所在笔记库：{path}</translation>
    </message>
    <message>
      <source>In {folder}, {reason}</source>
      <translation>在 {folder} 中，{reason}</translation>
    </message>
    <message>
      <source>Inbox</source>
      <translation>收件箱</translation>
    </message>
    <message>
      <source>Indexed</source>
      <translation>索引式</translation>
    </message>
    <message>
      <source>Indexing {done} of {due}</source>
      <translation>正在索引 {done} / {due}</translation>
    </message>
    <message>
      <source>It appears here the moment that your agent saves it.</source>
      <translation>智能体一保存，它就会出现在这里。</translation>
    </message>
    <message>
      <source>It did not fit. Read it in another call.</source>
      <translation>本页放不下。请另行读取。</translation>
    </message>
    <message>
      <source>It has arrived. In the Inbox you keep, edit or undo it.</source>
      <translation>已收到。你可以在收件箱中保留、编辑或撤销它。</translation>
    </message>
    <message>
      <source>It has been settled elsewhere, or withdrawn.</source>
      <translation>它已在别处得到处理，或已被撤回。</translation>
    </message>
    <message>
      <source>It is a credential. Read it alone, so that the user is asked.</source>
      <translation>这是凭据。请单独读取，以便征求用户同意。</translation>
    </message>
    <message>
      <source>It is a past conversation. Read it alone.</source>
      <translation>这是一段过往对话，请单独读取。</translation>
    </message>
    <message>
      <source>It is among Obsidian's excluded files.</source>
      <translation>它属于 Obsidian 的排除文件。</translation>
    </message>
    <message>
      <source>It is in a commit of yours, so nothing is pushed while it is there.</source>
      <translation>它在你的一个提交里，只要还在，就不会推送任何内容。</translation>
    </message>
    <message>
      <source>It may read and save memories without asking you each time.</source>
      <translation>它可以读取和保存记忆，无需每次询问你。</translation>
    </message>
    <message>
      <source>It speaks HTTP</source>
      <translation>通过 HTTP</translation>
    </message>
    <message>
      <source>It starts a command</source>
      <translation>通过启动命令</translation>
    </message>
    <message>
      <source>It synced its vault. To go on with that, turn it on in Settings.</source>
      <translation>该插件同步过它的笔记库。如需继续，请在“设置”中开启。</translation>
    </message>
    <message>
      <source>It wants to search them.</source>
      <translation>它想搜索这些凭据。</translation>
    </message>
    <message>
      <source>It wants {path}.</source>
      <translation>它想访问 {path}。</translation>
    </message>
    <message>
      <source>It was changed in two places at once, so sync kept one version as a copy. The copy goes to the trash, and text that is replaced stays in the card's history.</source>
      <translation>它同时在两处被修改，因此同步把其中一个版本存成了副本。副本会移到回收站，被替换的内容仍保留在卡片的历史中。</translation>
    </message>
    <message>
      <source>It works. Started as the settings of {name} say, Cardkeep offered {tools} tools and answered a search in {seconds} s.</source>
      <translation>连接正常。按 {name} 的配置启动后，Cardkeep 提供了 {tools} 个工具，并在 {seconds} 秒内完成了一次搜索。</translation>
    </message>
    <message>
      <source>Its archived parts go with it: {names}</source>
      <translation>它的归档部分会一并处理：{names}</translation>
    </message>
    <message>
      <source>Its connection is outdated or incomplete. Reconnect mends it.</source>
      <translation>连接已过时或不完整。重新连接即可修复。</translation>
    </message>
    <message>
      <source>Its name seems to hold a secret</source>
      <translation>名称中似乎含有机密</translation>
    </message>
    <message>
      <source>K keep · E edit · U undo · Space details · Shift+K keep the group</source>
      <translation>K 保留 · E 编辑 · U 撤销 · 空格 详情 · Shift+K 保留整组</translation>
    </message>
    <message>
      <source>Keep</source>
      <translation>保留</translation>
    </message>
    <message>
      <source>Keep all</source>
      <translation>整组保留</translation>
    </message>
    <message>
      <source>Keep both</source>
      <translation>两张都保留</translation>
    </message>
    <message>
      <source>Keep conversations for {count} day?</source>
      <translation>对话只保留 {count} 天？</translation>
    </message>
    <message>
      <source>Keep conversations for {count} days?</source>
      <translation>对话只保留 {count} 天？</translation>
    </message>
    <message>
      <source>Keep everything</source>
      <translation>全部保留</translation>
    </message>
    <message>
      <source>Keep history for {count} day?</source>
      <translation>历史只保留 {count} 天？</translation>
    </message>
    <message>
      <source>Keep history for {count} days?</source>
      <translation>历史只保留 {count} 天？</translation>
    </message>
    <message>
      <source>Keep it guarded</source>
      <translation>继续保护</translation>
    </message>
    <message>
      <source>Keep it here</source>
      <translation>留在本机</translation>
    </message>
    <message>
      <source>Keep mine</source>
      <translation>保留我的</translation>
    </message>
    <message>
      <source>Keep only this one…</source>
      <translation>只保留这一张…</translation>
    </message>
    <message>
      <source>Keep past conversations from</source>
      <translation>保存这些智能体的过往对话</translation>
    </message>
    <message>
      <source>Keep the card</source>
      <translation>保留卡片</translation>
    </message>
    <message>
      <source>Keep the day</source>
      <translation>保留当天</translation>
    </message>
    <message>
      <source>Keep the group</source>
      <translation>保留整组</translation>
    </message>
    <message>
      <source>Keep the notes</source>
      <translation>保留笔记</translation>
    </message>
    <message>
      <source>Keep them</source>
      <translation>保留</translation>
    </message>
    <message>
      <source>Keep them here</source>
      <translation>只留在本机</translation>
    </message>
    <message>
      <source>Keep your conversations with {name}?</source>
      <translation>保存你与 {name} 的对话？</translation>
    </message>
    <message>
      <source>Keeping it guarded puts the guard back on every machine, at the next sync.</source>
      <translation>如果继续保护，下次同步时所有电脑都会恢复这项保护。</translation>
    </message>
    <message>
      <source>Keeping one deletes the other. You are shown first what that would break.</source>
      <translation>保留一张会删除另一张。删除前会先显示受影响的内容。</translation>
    </message>
    <message>
      <source>Keeps this vault the same on your other computers. You see what would be pushed first.</source>
      <translation>让此笔记库在你的各台电脑上保持一致。推送前会先给你看将推送的内容。</translation>
    </message>
    <message>
      <source>Kept {count} change.</source>
      <translation>已保留 {count} 项更改。</translation>
    </message>
    <message>
      <source>Kept {count} changes.</source>
      <translation>已保留 {count} 项更改。</translation>
    </message>
    <message>
      <source>Kept “{title}”.</source>
      <translation>已保留“{title}”。</translation>
    </message>
    <message>
      <source>Keywords</source>
      <translation>关键词</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>语言</translation>
    </message>
    <message>
      <source>Last changed</source>
      <translation>最近修改</translation>
    </message>
    <message>
      <source>Last seen {when}</source>
      <translation>最近活动：{when}</translation>
    </message>
    <message>
      <source>Last tried {time}</source>
      <translation>上次尝试：{time}</translation>
    </message>
    <message>
      <source>Later messages</source>
      <translation>更晚的消息</translation>
    </message>
    <message>
      <source>Layout</source>
      <translation>布局</translation>
    </message>
    <message>
      <source>Layout rules</source>
      <translation>布局规则</translation>
    </message>
    <message>
      <source>Left empty, all projects see it</source>
      <translation>留空则所有项目都能看到</translation>
    </message>
    <message>
      <source>Left out, as Cardkeep cannot use their values: {keys}</source>
      <translation>以下各项的值 Cardkeep 无法使用，已略过：{keys}</translation>
    </message>
    <message>
      <source>Let agents write again</source>
      <translation>恢复智能体写入</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>浅色</translation>
    </message>
    <message>
      <source>Light, dark, or as the system is.</source>
      <translation>浅色、深色或跟随系统。</translation>
    </message>
    <message>
      <source>Line {line} seems to hold a secret</source>
      <translation>第 {line} 行似乎含有机密</translation>
    </message>
    <message>
      <source>Line {line}: {text}</source>
      <translation>第 {line} 行：{text}</translation>
    </message>
    <message>
      <source>Link</source>
      <translation>链接</translation>
    </message>
    <message>
      <source>Link by file name</source>
      <translation>改用文件名链接</translation>
    </message>
    <message>
      <source>Link this card to another</source>
      <translation>把这张卡片链接到另一张</translation>
    </message>
    <message>
      <source>Link {count} cards to another</source>
      <translation>把 {count} 张卡片链接到另一张</translation>
    </message>
    <message>
      <source>Linked</source>
      <translation>链接</translation>
    </message>
    <message>
      <source>Linked from {names}</source>
      <translation>链接来自 {names}</translation>
    </message>
    <message>
      <source>Links</source>
      <translation>链接</translation>
    </message>
    <message>
      <source>Links in these notes could not be updated: {paths}</source>
      <translation>以下笔记中的链接未能更新：{paths}</translation>
    </message>
    <message>
      <source>Links that Obsidian cannot follow</source>
      <translation>Obsidian 无法打开的链接</translation>
    </message>
    <message>
      <source>Links to it are updated.</source>
      <translation>指向它的链接会一并更新。</translation>
    </message>
    <message>
      <source>Links were not repaired in files that cannot be read.</source>
      <translation>无法读取的文件中的链接未被修复。</translation>
    </message>
    <message>
      <source>Links were not repaired in files that cannot be read: {path} ({count} in all).</source>
      <translation>无法读取的文件中的链接未被修复：{path}（共 {count} 个）。</translation>
    </message>
    <message>
      <source>Link…</source>
      <translation>链接…</translation>
    </message>
    <message>
      <source>Listed by name</source>
      <translation>列出名称</translation>
    </message>
    <message>
      <source>Lists stop after {limit} items.</source>
      <translation>列表最多显示 {limit} 项。</translation>
    </message>
    <message>
      <source>Loading the model…</source>
      <translation>正在加载模型…</translation>
    </message>
    <message>
      <source>Long lists and properties are cut to fit.</source>
      <translation>过长的列表和属性已截短。</translation>
    </message>
    <message>
      <source>Long-term memory for AI agents, which you can see and control. MIT licence.</source>
      <translation>看得见、管得住的 AI 智能体长期记忆。采用 MIT 许可。</translation>
    </message>
    <message>
      <source>Longest card</source>
      <translation>卡片长度上限</translation>
    </message>
    <message>
      <source>Looking at what would be pushed…</source>
      <translation>正在查看将要推送的内容…</translation>
    </message>
    <message>
      <source>Made current again</source>
      <translation>恢复为有效</translation>
    </message>
    <message>
      <source>Make a memory…</source>
      <translation>存为记忆…</translation>
    </message>
    <message>
      <source>Make current again</source>
      <translation>恢复为有效</translation>
    </message>
    <message>
      <source>Many additions</source>
      <translation>追加过多</translation>
    </message>
    <message>
      <source>Mark as replaced</source>
      <translation>标记为已取代</translation>
    </message>
    <message>
      <source>Mark as replaced…</source>
      <translation>标记为已取代…</translation>
    </message>
    <message>
      <source>Markdown notes</source>
      <translation>Markdown 笔记</translation>
    </message>
    <message>
      <source>Marked as contradicting “{title}”</source>
      <translation>被标记为与“{title}”矛盾</translation>
    </message>
    <message>
      <source>Marked as replaced</source>
      <translation>标记为已取代</translation>
    </message>
    <message>
      <source>Matches the message</source>
      <translation>与消息相关</translation>
    </message>
    <message>
      <source>May agents change the folder “{folder}”?</source>
      <translation>允许智能体修改文件夹“{folder}”吗？</translation>
    </message>
    <message>
      <source>May agents read the folder “{folder}” without asking?</source>
      <translation>允许智能体不经询问就读取文件夹“{folder}”吗？</translation>
    </message>
    <message>
      <source>May agents see the folder “{folder}”?</source>
      <translation>允许智能体查看文件夹“{folder}”吗？</translation>
    </message>
    <message>
      <source>May sync delete many notes?</source>
      <translation>允许同步删除大量笔记吗？</translation>
    </message>
    <message>
      <source>May sync push “{name}”?</source>
      <translation>允许同步推送“{name}”吗？</translation>
    </message>
    <message>
      <source>Memories</source>
      <translation>记忆</translation>
    </message>
    <message>
      <source>Memories that repeat, contradict or outlive each other will be listed here.</source>
      <translation>重复、矛盾或过时的记忆会列在这里。</translation>
    </message>
    <message>
      <source>Memory</source>
      <translation>记忆</translation>
    </message>
    <message>
      <source>Memory folder</source>
      <translation>记忆文件夹</translation>
    </message>
    <message>
      <source>Merge</source>
      <translation>合并</translation>
    </message>
    <message>
      <source>Merged text</source>
      <translation>合并后的文字</translation>
    </message>
    <message>
      <source>Merge…</source>
      <translation>合并…</translation>
    </message>
    <message>
      <source>Message</source>
      <translation>消息</translation>
    </message>
    <message>
      <source>Mode {mode} needs {name}.</source>
      <translation>模式 {mode} 需要 {name}。</translation>
    </message>
    <message>
      <source>Mode {mode} takes no {name}. Did you mean mode {other}?</source>
      <translation>模式 {mode} 不接受 {name}。是否想用模式 {other}？</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Model mirror</source>
      <translation>模型镜像</translation>
    </message>
    <message>
      <source>More</source>
      <translation>更多</translation>
    </message>
    <message>
      <source>More actions</source>
      <translation>更多操作</translation>
    </message>
    <message>
      <source>More agents</source>
      <translation>更多智能体</translation>
    </message>
    <message>
      <source>More has changed. Press D to see the files' differences.</source>
      <translation>还有更多更改。按 D 查看文件差异。</translation>
    </message>
    <message>
      <source>Most recent day</source>
      <translation>最近日期</translation>
    </message>
    <message>
      <source>Move</source>
      <translation>移动</translation>
    </message>
    <message>
      <source>Move to credentials</source>
      <translation>移到 credentials</translation>
    </message>
    <message>
      <source>Move to trash</source>
      <translation>移到回收站</translation>
    </message>
    <message>
      <source>Move {count} card</source>
      <translation>移动 {count} 张卡片</translation>
    </message>
    <message>
      <source>Move {count} cards</source>
      <translation>移动 {count} 张卡片</translation>
    </message>
    <message>
      <source>Moved</source>
      <translation>移动</translation>
    </message>
    <message>
      <source>Moved to the trash.</source>
      <translation>已移到回收站。</translation>
    </message>
    <message>
      <source>Moved to trash</source>
      <translation>移到回收站</translation>
    </message>
    <message>
      <source>Moves to: {folder}</source>
      <translation>移动到：{folder}</translation>
    </message>
    <message>
      <source>Move…</source>
      <translation>移动…</translation>
    </message>
    <message>
      <source>Much the same as “{title}”</source>
      <translation>与“{title}”内容大致相同</translation>
    </message>
    <message>
      <source>My notes</source>
      <translation>我的笔记</translation>
    </message>
    <message>
      <source>Needs tidying</source>
      <translation>待整理</translation>
    </message>
    <message>
      <source>Needs you</source>
      <translation>需要你处理</translation>
    </message>
    <message>
      <source>Neither search nor agents can reach it.</source>
      <translation>搜索和智能体都访问不到它。</translation>
    </message>
    <message>
      <source>Never</source>
      <translation>从不</translation>
    </message>
    <message>
      <source>Never used</source>
      <translation>从未使用</translation>
    </message>
    <message>
      <source>New card</source>
      <translation>新建卡片</translation>
    </message>
    <message>
      <source>New cards go, and the others lose what was written. History can bring it back.</source>
      <translation>新建的卡片会被移除，其余卡片会去掉写入的内容。之后可以在“历史”中找回。</translation>
    </message>
    <message>
      <source>New card…</source>
      <translation>新建卡片…</translation>
    </message>
    <message>
      <source>New memories by month</source>
      <translation>每月新增记忆</translation>
    </message>
    <message>
      <source>New memory</source>
      <translation>新建记忆</translation>
    </message>
    <message>
      <source>New note</source>
      <translation>新建笔记</translation>
    </message>
    <message>
      <source>New title: {title}</source>
      <translation>新标题：{title}</translation>
    </message>
    <message>
      <source>Newest</source>
      <translation>最新创建</translation>
    </message>
    <message>
      <source>Next</source>
      <translation>下一步</translation>
    </message>
    <message>
      <source>Next match</source>
      <translation>下一处</translation>
    </message>
    <message>
      <source>No</source>
      <translation>否</translation>
    </message>
    <message>
      <source>No agent has called yet</source>
      <translation>还没有智能体调用过</translation>
    </message>
    <message>
      <source>No agent has read, found or been given these in {days} days.</source>
      <translation>{days} 天内没有智能体读取、搜到或收到过这些记忆。</translation>
    </message>
    <message>
      <source>No agent is connected yet. Go back to connect one.</source>
      <translation>还没有连接任何智能体。请返回上一步连接。</translation>
    </message>
    <message>
      <source>No agent was found on this computer.</source>
      <translation>在这台电脑上没有找到智能体。</translation>
    </message>
    <message>
      <source>No card is called {name} so far: indexing goes on.</source>
      <translation>目前没有名为 {name} 的卡片，索引仍在进行。</translation>
    </message>
    <message>
      <source>No card is called {name}.</source>
      <translation>没有名为 {name} 的卡片。</translation>
    </message>
    <message>
      <source>No card is called {name}. Near titles: {titles}.</source>
      <translation>没有名为 {name} 的卡片。相近的标题：{titles}。</translation>
    </message>
    <message>
      <source>No card is open</source>
      <translation>未打开卡片</translation>
    </message>
    <message>
      <source>No card links here.</source>
      <translation>没有卡片链接到这里。</translation>
    </message>
    <message>
      <source>No card matches. Try fewer or other words.</source>
      <translation>没有匹配的卡片。试试减少或更换关键词。</translation>
    </message>
    <message>
      <source>No cards yet. Write one, or ask an agent to remember something.</source>
      <translation>还没有卡片。写一张，或让智能体记点什么。</translation>
    </message>
    <message>
      <source>No conversation in these projects is kept.</source>
      <translation>这些项目中的对话不会被保存。</translation>
    </message>
    <message>
      <source>No conversation is open</source>
      <translation>未打开对话</translation>
    </message>
    <message>
      <source>No file</source>
      <translation>没有文件</translation>
    </message>
    <message>
      <source>No link will break.</source>
      <translation>不会有链接失效。</translation>
    </message>
    <message>
      <source>No longer true</source>
      <translation>已不再成立</translation>
    </message>
    <message>
      <source>No matches</source>
      <translation>没有匹配</translation>
    </message>
    <message>
      <source>No memories yet. Ask an agent to remember something.</source>
      <translation>还没有记忆。让智能体记住点什么吧。</translation>
    </message>
    <message>
      <source>No note has that name.</source>
      <translation>没有叫这个名字的笔记。</translation>
    </message>
    <message>
      <source>No note has this tag.</source>
      <translation>没有笔记带此标签。</translation>
    </message>
    <message>
      <source>No note or command has that name.</source>
      <translation>没有叫这个名字的笔记或命令。</translation>
    </message>
    <message>
      <source>No preview for this kind of image.</source>
      <translation>无法预览此类图片。</translation>
    </message>
    <message>
      <source>No project</source>
      <translation>无项目</translation>
    </message>
    <message>
      <source>No request {id} is waiting. It lapses when its card changes.</source>
      <translation>没有等待中的请求 {id}。卡片变动后请求会失效。</translation>
    </message>
    <message>
      <source>No text was added; {keys} changed.</source>
      <translation>没有添加文字；已修改 {keys}。</translation>
    </message>
    <message>
      <source>No vault is chosen. Pick one in Cardkeep's settings.</source>
      <translation>尚未选择笔记库。请在 Cardkeep 的设置中选择。</translation>
    </message>
    <message>
      <source>No vault is open</source>
      <translation>未打开笔记库</translation>
    </message>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>None yet. It can be a private repository online, or a folder on a drive.</source>
      <translation>尚未设置。可以是在线的私有仓库，也可以是磁盘上的文件夹。</translation>
    </message>
    <message>
      <source>None yet. Talk to an agent, and the conversation appears here.</source>
      <translation>还没有对话。与智能体交谈后，对话会出现在这里。</translation>
    </message>
    <message>
      <source>Not a secret</source>
      <translation>不是机密</translation>
    </message>
    <message>
      <source>Not connected</source>
      <translation>未连接</translation>
    </message>
    <message>
      <source>Not found on this computer</source>
      <translation>本机未找到</translation>
    </message>
    <message>
      <source>Not now</source>
      <translation>暂不设置</translation>
    </message>
    <message>
      <source>Not reviewed</source>
      <translation>未审阅</translation>
    </message>
    <message>
      <source>Not seen yet</source>
      <translation>尚无调用</translation>
    </message>
    <message>
      <source>Not set</source>
      <translation>未设置</translation>
    </message>
    <message>
      <source>Not synced yet</source>
      <translation>尚未同步</translation>
    </message>
    <message>
      <source>Not synced, as it is a git repository of its own</source>
      <translation>未同步，因为它是一个独立的 git 仓库</translation>
    </message>
    <message>
      <source>Notes</source>
      <translation>笔记</translation>
    </message>
    <message>
      <source>Notes that would be deleted</source>
      <translation>将被删除的笔记</translation>
    </message>
    <message>
      <source>Nothing is deleted. Agents are given the card that you choose instead.</source>
      <translation>不会删除任何内容。智能体将改为得到你选的卡片。</translation>
    </message>
    <message>
      <source>Nothing is pinned. Open a memory and choose Pin.</source>
      <translation>还没有置顶的记忆。打开一条记忆，然后选择“置顶”。</translation>
    </message>
    <message>
      <source>Nothing is waiting to be pushed.</source>
      <translation>没有待推送的内容。</translation>
    </message>
    <message>
      <source>Nothing matches</source>
      <translation>没有匹配的记录</translation>
    </message>
    <message>
      <source>Nothing matches. Try other words.</source>
      <translation>没有匹配的内容。请换个词试试。</translation>
    </message>
    <message>
      <source>Nothing needs tidying</source>
      <translation>没有需要整理的内容</translation>
    </message>
    <message>
      <source>Nothing new is kept, but {count} conversation still is. Erasing cannot be undone.</source>
      <translation>不会再保存新对话，但仍存有 {count} 段对话。抹除后无法撤销。</translation>
    </message>
    <message>
      <source>Nothing new is kept, but {count} conversations still are. Erasing cannot be undone.</source>
      <translation>不会再保存新对话，但仍存有 {count} 段对话。抹除后无法撤销。</translation>
    </message>
    <message>
      <source>Nothing to change: give content or a property.</source>
      <translation>没有可修改的内容：请提供正文或属性。</translation>
    </message>
    <message>
      <source>Nothing to mend</source>
      <translation>没有需要修复的问题</translation>
    </message>
    <message>
      <source>Nothing to review</source>
      <translation>没有待审阅的内容</translation>
    </message>
    <message>
      <source>Nothing was undone: “{title}” has been changed in the same place since. Undo the later change first, or edit the card.</source>
      <translation>未撤销任何内容：“{title}”的同一处后来又被更改过。请先撤销较晚的更改，或直接编辑卡片。</translation>
    </message>
    <message>
      <source>Nothing yet</source>
      <translation>暂无记录</translation>
    </message>
    <message>
      <source>Now</source>
      <translation>当前</translation>
    </message>
    <message>
      <source>Obsidian could not be started.</source>
      <translation>无法启动 Obsidian。</translation>
    </message>
    <message>
      <source>Obsidian vault “{name}”</source>
      <translation>Obsidian 仓库“{name}”</translation>
    </message>
    <message>
      <source>Obsidian's excluded files hold {filter}, which cannot be read.</source>
      <translation>Obsidian 的忽略文件中有无法读取的规则 {filter}。</translation>
    </message>
    <message>
      <source>Obsidian's settings in {path} cannot be read.</source>
      <translation>无法读取 {path} 中的 Obsidian 设置。</translation>
    </message>
    <message>
      <source>Of the window and the tray.</source>
      <translation>窗口和托盘使用的语言。</translation>
    </message>
    <message>
      <source>Older changes may no longer be undone, and the record of what agents read before then is erased.</source>
      <translation>更早的更改可能无法再撤销，此前智能体的读取记录也会被抹除。</translation>
    </message>
    <message>
      <source>On this computer</source>
      <translation>这台电脑上</translation>
    </message>
    <message>
      <source>On this computer only. 0 picks a free one.</source>
      <translation>仅限本机访问。填 0 则自动选择空闲端口。</translation>
    </message>
    <message>
      <source>One call reads at most {limit} cards.</source>
      <translation>一次调用最多读取 {limit} 张卡片。</translation>
    </message>
    <message>
      <source>One line that says what the card holds</source>
      <translation>用一句话说明卡片内容</translation>
    </message>
    <message>
      <source>One machine has a file and another a folder at {path}. Rename it here.</source>
      <translation>{path} 在一台机器上是文件，在另一台上是文件夹。请在本机将其重命名。</translation>
    </message>
    <message>
      <source>One of git's filters did not run. Install or mend its program ({reason}).</source>
      <translation>git 的一个过滤器未能运行。请安装或修复它的程序（{reason}）。</translation>
    </message>
    <message>
      <source>One save replaces at most {limit} cards.</source>
      <translation>一次保存最多取代 {limit} 张卡片。</translation>
    </message>
    <message>
      <source>Only reviewed memories</source>
      <translation>仅限已审阅的记忆</translation>
    </message>
    <message>
      <source>Only the first {count} files are shown.</source>
      <translation>只显示前 {count} 个文件。</translation>
    </message>
    <message>
      <source>Only the first {limit} files of a memory folder count.</source>
      <translation>记忆文件夹中只有前 {limit} 个文件有效。</translation>
    </message>
    <message>
      <source>Only the rules of memory so far. Pin a card, and it appears here.</source>
      <translation>目前只有记忆规则。置顶一张卡片，它就会出现在这里。</translation>
    </message>
    <message>
      <source>Only the user can do that.</source>
      <translation>只有用户本人可以这样做。</translation>
    </message>
    <message>
      <source>Only the user changes {path}.</source>
      <translation>只有用户能修改 {path}。</translation>
    </message>
    <message>
      <source>Only the user decides whether {path} is a credential.</source>
      <translation>只有用户能决定 {path} 是否为凭据。</translation>
    </message>
    <message>
      <source>Only the user or Cardkeep sets {key}. Leave it out, or use another name.</source>
      <translation>{key} 只能由用户或 Cardkeep 设置。请去掉它，或换一个名称。</translation>
    </message>
    <message>
      <source>Only the user sets defaultopen.</source>
      <translation>只有用户能设置 defaultopen。</translation>
    </message>
    <message>
      <source>Only this project was searched. For the rest give project "all".</source>
      <translation>只搜索了当前项目。要搜索其余项目，请将 project 设为 "all"。</translation>
    </message>
    <message>
      <source>Only words are searched. {reason}</source>
      <translation>目前只按字词搜索。{reason}</translation>
    </message>
    <message>
      <source>Only words were searched. The model for search by meaning is {percent}% downloaded; that goes on while Cardkeep runs.</source>
      <translation>本次只按字词搜索。语义搜索模型已下载 {percent}%，Cardkeep 运行期间会继续下载。</translation>
    </message>
    <message>
      <source>Only words were searched. {reason}</source>
      <translation>本次只按字词搜索。{reason}</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open Cardkeep</source>
      <translation>打开 Cardkeep</translation>
    </message>
    <message>
      <source>Open Sync</source>
      <translation>打开同步页面</translation>
    </message>
    <message>
      <source>Open in Obsidian</source>
      <translation>在 Obsidian 中打开</translation>
    </message>
    <message>
      <source>Open privacy settings</source>
      <translation>打开隐私设置</translation>
    </message>
    <message>
      <source>Open that card</source>
      <translation>打开那张卡片</translation>
    </message>
    <message>
      <source>Open the Inbox</source>
      <translation>打开收件箱</translation>
    </message>
    <message>
      <source>Open the log folder</source>
      <translation>打开日志文件夹</translation>
    </message>
    <message>
      <source>Optional</source>
      <translation>可选</translation>
    </message>
    <message>
      <source>Other names, separated by commas</source>
      <translation>其他名称，用逗号分隔</translation>
    </message>
    <message>
      <source>Others</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>Oversized cards</source>
      <translation>超长卡片</translation>
    </message>
    <message>
      <source>Overview</source>
      <translation>概览</translation>
    </message>
    <message>
      <source>Pages</source>
      <translation>页面</translation>
    </message>
    <message>
      <source>Past conversations</source>
      <translation>过往对话</translation>
    </message>
    <message>
      <source>Past conversations are not kept</source>
      <translation>未保存过往对话</translation>
    </message>
    <message>
      <source>Past conversations are not kept. The user can turn that on in Cardkeep.</source>
      <translation>未保存过往对话。用户可以在 Cardkeep 中开启。</translation>
    </message>
    <message>
      <source>Past conversations are still being read, so some are missing.</source>
      <translation>过往对话仍在读取中，因此结果还不完整。</translation>
    </message>
    <message>
      <source>Past conversations have no folders or tags.</source>
      <translation>过往对话没有文件夹或标签。</translation>
    </message>
    <message>
      <source>Past this many characters, an agent is told to split the card.</source>
      <translation>超过此字符数时，会建议智能体拆分卡片。</translation>
    </message>
    <message>
      <source>Paste</source>
      <translation>粘贴</translation>
    </message>
    <message>
      <source>Paste this into the client's MCP settings. It is listed here once it calls.</source>
      <translation>把这段内容粘贴到客户端的 MCP 设置中。它调用之后就会列在这里。</translation>
    </message>
    <message>
      <source>Pause agents' writes</source>
      <translation>暂停智能体写入</translation>
    </message>
    <message>
      <source>Pin</source>
      <translation>置顶</translation>
    </message>
    <message>
      <source>Pin or unpin</source>
      <translation>置顶或取消置顶</translation>
    </message>
    <message>
      <source>Pinned</source>
      <translation>已置顶</translation>
    </message>
    <message>
      <source>Port</source>
      <translation>端口</translation>
    </message>
    <message>
      <source>Port {port} is taken, so Cardkeep uses {used}.</source>
      <translation>端口 {port} 已被占用，Cardkeep 改用 {used}。</translation>
    </message>
    <message>
      <source>Preparing the cards…</source>
      <translation>正在准备卡片…</translation>
    </message>
    <message>
      <source>Preview</source>
      <translation>预览</translation>
    </message>
    <message>
      <source>Previous match</source>
      <translation>上一处</translation>
    </message>
    <message>
      <source>Privacy</source>
      <translation>隐私</translation>
    </message>
    <message>
      <source>Project</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Project memory</source>
      <translation>项目记忆</translation>
    </message>
    <message>
      <source>Project {name}</source>
      <translation>项目 {name}</translation>
    </message>
    <message>
      <source>Projects</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Prompt position</source>
      <translation>提示词位置</translation>
    </message>
    <message>
      <source>Properties</source>
      <translation>属性</translation>
    </message>
    <message>
      <source>Properties as written</source>
      <translation>属性原文</translation>
    </message>
    <message>
      <source>Push it</source>
      <translation>推送</translation>
    </message>
    <message>
      <source>Push these credential notes too, and their later changes</source>
      <translation>同时推送这些凭据笔记及其以后的修改</translation>
    </message>
    <message>
      <source>Push these secrets too. Whoever can read the remote will see them.</source>
      <translation>也推送这些机密。能读取远程仓库的人都会看到。</translation>
    </message>
    <message>
      <source>Quick search</source>
      <translation>快速搜索</translation>
    </message>
    <message>
      <source>Quick search…</source>
      <translation>快速搜索…</translation>
    </message>
    <message>
      <source>Quit</source>
      <translation>退出</translation>
    </message>
    <message>
      <source>Raw prompt</source>
      <translation>原始提示词</translation>
    </message>
    <message>
      <source>Read</source>
      <translation>读取</translation>
    </message>
    <message>
      <source>Read and write</source>
      <translation>读取和写入</translation>
    </message>
    <message>
      <source>Read-only folders</source>
      <translation>只读文件夹</translation>
    </message>
    <message>
      <source>Reading conversations</source>
      <translation>正在读取对话</translation>
    </message>
    <message>
      <source>Reading conversations: {done} of {due}</source>
      <translation>正在读取对话：{done} / {due}</translation>
    </message>
    <message>
      <source>Reading for meaning: {done} of {total} cards</source>
      <translation>正在分析语义：{done} / {total} 张卡片</translation>
    </message>
    <message>
      <source>Reading for meaning…</source>
      <translation>正在分析语义…</translation>
    </message>
    <message>
      <source>Reading the source…</source>
      <translation>正在读取来源…</translation>
    </message>
    <message>
      <source>Reading the vault…</source>
      <translation>正在读取笔记库…</translation>
    </message>
    <message>
      <source>Reading them: {done} of {total}</source>
      <translation>正在读取：{done} / {total}</translation>
    </message>
    <message>
      <source>Reads and refusals</source>
      <translation>读取与拒绝</translation>
    </message>
    <message>
      <source>Ready for agents</source>
      <translation>已就绪</translation>
    </message>
    <message>
      <source>Rebuilt the index files</source>
      <translation>重建索引文件</translation>
    </message>
    <message>
      <source>Recall your own notes</source>
      <translation>也回想你自己的笔记</translation>
    </message>
    <message>
      <source>Received</source>
      <translation>已接收</translation>
    </message>
    <message>
      <source>Recent here</source>
      <translation>本项目近期</translation>
    </message>
    <message>
      <source>Reconnect</source>
      <translation>重新连接</translation>
    </message>
    <message>
      <source>Redo</source>
      <translation>重做</translation>
    </message>
    <message>
      <source>Refuse passwords and keys from agents, and mask those in notes.</source>
      <translation>拒绝智能体写入密码和密钥，并对笔记中已有的打码。</translation>
    </message>
    <message>
      <source>Refused</source>
      <translation>已拒绝</translation>
    </message>
    <message>
      <source>Relation</source>
      <translation>关系</translation>
    </message>
    <message>
      <source>Remember this in Cardkeep: I set up Cardkeep today, and I review what you save in its Inbox.</source>
      <translation>请记到 Cardkeep 里：我今天设置好了 Cardkeep，会在它的收件箱里查看你保存的内容。</translation>
    </message>
    <message>
      <source>Remember unasked</source>
      <translation>主动记忆</translation>
    </message>
    <message>
      <source>Reminders</source>
      <translation>提醒</translation>
    </message>
    <message>
      <source>Remote</source>
      <translation>远程仓库</translation>
    </message>
    <message>
      <source>Remove cardkeep in the MCP settings of {name}.</source>
      <translation>请在 {name} 的 MCP 设置中移除 cardkeep。</translation>
    </message>
    <message>
      <source>Remove link</source>
      <translation>移除链接</translation>
    </message>
    <message>
      <source>Remove {name}</source>
      <translation>移除 {name}</translation>
    </message>
    <message>
      <source>Rename</source>
      <translation>重命名</translation>
    </message>
    <message>
      <source>Rename card</source>
      <translation>重命名卡片</translation>
    </message>
    <message>
      <source>Renamed</source>
      <translation>重命名</translation>
    </message>
    <message>
      <source>Rename…</source>
      <translation>重命名…</translation>
    </message>
    <message>
      <source>Replace the other</source>
      <translation>取代另一张</translation>
    </message>
    <message>
      <source>Replaced, expired or archived. Agents are not reminded of these.</source>
      <translation>已被取代、过期或归档。不会再用它们提醒智能体。</translation>
    </message>
    <message>
      <source>Replaces: {titles}</source>
      <translation>取代：{titles}</translation>
    </message>
    <message>
      <source>Reply size</source>
      <translation>回复长度</translation>
    </message>
    <message>
      <source>Reset</source>
      <translation>重置</translation>
    </message>
    <message>
      <source>Reset the token?</source>
      <translation>重置令牌？</translation>
    </message>
    <message>
      <source>Reset…</source>
      <translation>重置…</translation>
    </message>
    <message>
      <source>Restart your agent, and paste this into a new conversation.</source>
      <translation>重启你的智能体，然后把这句话粘贴到新对话中。</translation>
    </message>
    <message>
      <source>Restart {name} for this to take effect.</source>
      <translation>重启 {name} 后生效。</translation>
    </message>
    <message>
      <source>Restart {name} to begin.</source>
      <translation>重启 {name} 即可开始使用。</translation>
    </message>
    <message>
      <source>Restore</source>
      <translation>恢复</translation>
    </message>
    <message>
      <source>Restore the linked card</source>
      <translation>恢复被链接的卡片</translation>
    </message>
    <message>
      <source>Restored</source>
      <translation>恢复</translation>
    </message>
    <message>
      <source>Restored.</source>
      <translation>已恢复。</translation>
    </message>
    <message>
      <source>Restored. The text that this replaced is still in the history.</source>
      <translation>已恢复。被替换的内容仍在历史中。</translation>
    </message>
    <message>
      <source>Results</source>
      <translation>结果条数</translation>
    </message>
    <message>
      <source>Revert to saved</source>
      <translation>还原为已保存的内容</translation>
    </message>
    <message>
      <source>Review…</source>
      <translation>查看…</translation>
    </message>
    <message>
      <source>Rewriting it as one text makes it quicker for agents to take in.</source>
      <translation>改写成一段完整的文字，智能体读起来更快。</translation>
    </message>
    <message>
      <source>Same subject as “{title}”</source>
      <translation>与“{title}”主题相同</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Save a first memory</source>
      <translation>保存第一条记忆</translation>
    </message>
    <message>
      <source>Save anyway</source>
      <translation>仍然保存</translation>
    </message>
    <message>
      <source>Save as copy</source>
      <translation>另存副本</translation>
    </message>
    <message>
      <source>Save it again</source>
      <translation>重新保存</translation>
    </message>
    <message>
      <source>Save or revert your changes first.</source>
      <translation>请先保存或还原你的修改。</translation>
    </message>
    <message>
      <source>Saved</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Saved a copy</source>
      <translation>另存副本</translation>
    </message>
    <message>
      <source>Saved by {who}</source>
      <translation>保存者：{who}</translation>
    </message>
    <message>
      <source>Saved by {who} at {time}</source>
      <translation>{who} 保存于 {time}</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>搜索</translation>
    </message>
    <message>
      <source>Search by card name or query</source>
      <translation>按卡片名称或搜索词查找</translation>
    </message>
    <message>
      <source>Search by meaning</source>
      <translation>语义搜索</translation>
    </message>
    <message>
      <source>Search by meaning covers {percent}% of the cards so far; the rest are added while Cardkeep runs.</source>
      <translation>语义搜索目前覆盖 {percent}% 的卡片，其余会在 Cardkeep 运行期间补上。</translation>
    </message>
    <message>
      <source>Search by meaning has stopped</source>
      <translation>语义搜索已停止</translation>
    </message>
    <message>
      <source>Search by meaning is not installed. In Cardkeep's folder, run .venv/bin/pip install -e ".[semantic]", and restart Cardkeep.</source>
      <translation>语义搜索尚未安装。请在 Cardkeep 的文件夹中运行 .venv/bin/pip install -e ".[semantic]"，然后重启 Cardkeep。</translation>
    </message>
    <message>
      <source>Search by meaning is ready.</source>
      <translation>语义搜索已就绪。</translation>
    </message>
    <message>
      <source>Search by words always works. These two are up to you.</source>
      <translation>关键词搜索始终可用。下面两项由你决定。</translation>
    </message>
    <message>
      <source>Search conversations</source>
      <translation>搜索对话</translation>
    </message>
    <message>
      <source>Search in {view}</source>
      <translation>在“{view}”中搜索</translation>
    </message>
    <message>
      <source>Search the whole vault</source>
      <translation>搜索整个笔记库</translation>
    </message>
    <message>
      <source>Search your own notes for reminders too, and quote them unasked.</source>
      <translation>提醒时也搜索你自己的笔记，并主动引用其内容。</translation>
    </message>
    <message>
      <source>Searched</source>
      <translation>搜索</translation>
    </message>
    <message>
      <source>Searches</source>
      <translation>搜索</translation>
    </message>
    <message>
      <source>Seconds between syncs</source>
      <translation>同步间隔（秒）</translation>
    </message>
    <message>
      <source>Secrets</source>
      <translation>机密</translation>
    </message>
    <message>
      <source>See your agents</source>
      <translation>查看智能体</translation>
    </message>
    <message>
      <source>Seems to hold a secret</source>
      <translation>似乎含有机密</translation>
    </message>
    <message>
      <source>Seems to hold a secret, but would not be held back</source>
      <translation>似乎含有机密，但不会被暂扣</translation>
    </message>
    <message>
      <source>Select a passage to keep it.</source>
      <translation>选中一段文字即可保存。</translation>
    </message>
    <message>
      <source>Select all</source>
      <translation>全选</translation>
    </message>
    <message>
      <source>Separated by commas</source>
      <translation>用逗号分隔</translation>
    </message>
    <message>
      <source>Server</source>
      <translation>服务器</translation>
    </message>
    <message>
      <source>Set aside</source>
      <translation>搁置</translation>
    </message>
    <message>
      <source>Set domain to the folder</source>
      <translation>按文件夹设置 domain</translation>
    </message>
    <message>
      <source>Set up another vault…</source>
      <translation>设置其他笔记库…</translation>
    </message>
    <message>
      <source>Set up by hand</source>
      <translation>手动配置</translation>
    </message>
    <message>
      <source>Set up sync</source>
      <translation>设置同步</translation>
    </message>
    <message>
      <source>Set updated to today</source>
      <translation>把 updated 设为今天</translation>
    </message>
    <message>
      <source>Set up…</source>
      <translation>设置…</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>设置</translation>
    </message>
    <message>
      <source>Settings make the whole vault read-only.</source>
      <translation>设置中已将整个笔记库设为只读。</translation>
    </message>
    <message>
      <source>Settings taken over.</source>
      <translation>已沿用这些设置。</translation>
    </message>
    <message>
      <source>Settings to paste</source>
      <translation>要粘贴的设置</translation>
    </message>
    <message>
      <source>Several blocks have the id ^{id}. Use mode str.</source>
      <translation>有多个块的标识是 ^{id}。请使用 str 模式。</translation>
    </message>
    <message>
      <source>Shorten it or split it, so that agents can read it at little cost.</source>
      <translation>请缩短或拆分，以降低智能体的阅读成本。</translation>
    </message>
    <message>
      <source>Should they be pushed too, with their later changes?</source>
      <translation>要推送它们及其以后的修改吗？</translation>
    </message>
    <message>
      <source>Show</source>
      <translation>显示</translation>
    </message>
    <message>
      <source>Show more ({count})</source>
      <translation>显示更多（{count}）</translation>
    </message>
    <message>
      <source>Show only installed agents</source>
      <translation>只显示已安装的智能体</translation>
    </message>
    <message>
      <source>Show or hide the history</source>
      <translation>显示或隐藏历史</translation>
    </message>
    <message>
      <source>Show the files' differences…</source>
      <translation>查看文件差异…</translation>
    </message>
    <message>
      <source>Show {count} more agent</source>
      <translation>显示另外 {count} 个智能体</translation>
    </message>
    <message>
      <source>Show {count} more agents</source>
      <translation>显示另外 {count} 个智能体</translation>
    </message>
    <message>
      <source>Similar cards</source>
      <translation>相似的卡片</translation>
    </message>
    <message>
      <source>Skipped</source>
      <translation>已跳过</translation>
    </message>
    <message>
      <source>Snippet length</source>
      <translation>摘录长度</translation>
    </message>
    <message>
      <source>So would {count} commit of yours, with any files outside the vault that it holds.</source>
      <translation>你的 {count} 个提交也会被推送，包括其中位于笔记库之外的文件。</translation>
    </message>
    <message>
      <source>So would {count} commits of yours, with any files outside the vault that they hold.</source>
      <translation>你的 {count} 个提交也会被推送，包括其中位于笔记库之外的文件。</translation>
    </message>
    <message>
      <source>Some past conversations are found only by their words as yet.</source>
      <translation>部分过往对话暂时只能按关键词搜到。</translation>
    </message>
    <message>
      <source>Something went wrong</source>
      <translation>出错了</translation>
    </message>
    <message>
      <source>Sort</source>
      <translation>排序</translation>
    </message>
    <message>
      <source>Start at login</source>
      <translation>登录时启动</translation>
    </message>
    <message>
      <source>Starting…</source>
      <translation>正在启动…</translation>
    </message>
    <message>
      <source>Status</source>
      <translation>状态</translation>
    </message>
    <message>
      <source>Stays on this computer, as credentials do</source>
      <translation>凭据只留在本机</translation>
    </message>
    <message>
      <source>Step {number} of {count}</source>
      <translation>第 {number} 步，共 {count} 步</translation>
    </message>
    <message>
      <source>Summary</source>
      <translation>摘要</translation>
    </message>
    <message>
      <source>Superseded</source>
      <translation>已被取代</translation>
    </message>
    <message>
      <source>Switch between text and preview</source>
      <translation>切换正文与预览</translation>
    </message>
    <message>
      <source>Switch its own memory off while it is connected</source>
      <translation>连接期间关闭它自带的记忆</translation>
    </message>
    <message>
      <source>Sync</source>
      <translation>同步</translation>
    </message>
    <message>
      <source>Sync and import</source>
      <translation>同步与导入</translation>
    </message>
    <message>
      <source>Sync holds back files that seem to contain a secret, or that git ignored until now. Answer in the Inbox, or with cardkeep approvals.</source>
      <translation>有些文件似乎含有密钥，或此前被 git 忽略，暂未同步。请在收件箱中或用 cardkeep approvals 答复。</translation>
    </message>
    <message>
      <source>Sync is for the vault in the settings, {path}. Start Cardkeep without --vault.</source>
      <translation>同步只针对设置中的笔记库 {path}。请不带 --vault 启动 Cardkeep。</translation>
    </message>
    <message>
      <source>Sync is not working, so this vault may differ from its other copies. Sync in Settings and cardkeep doctor say why.</source>
      <translation>同步未能进行，此笔记库可能与其他副本不一致。原因见设置中的同步或 cardkeep doctor。</translation>
    </message>
    <message>
      <source>Sync is off</source>
      <translation>同步已关闭</translation>
    </message>
    <message>
      <source>Sync is off for this vault until you turn it on.</source>
      <translation>此笔记库的同步已关闭，需要你重新开启。</translation>
    </message>
    <message>
      <source>Sync needs git {version} or newer.</source>
      <translation>同步需要 git {version} 或更高版本。</translation>
    </message>
    <message>
      <source>Sync now</source>
      <translation>立即同步</translation>
    </message>
    <message>
      <source>Sync them</source>
      <translation>同步它们</translation>
    </message>
    <message>
      <source>Sync tracked credentials</source>
      <translation>同步已跟踪的凭据</translation>
    </message>
    <message>
      <source>Sync waits for you</source>
      <translation>同步等待你确认</translation>
    </message>
    <message>
      <source>Sync waits until you answer. Keeping the notes brings them back on every machine. You can undo deleting them in the Inbox's History.</source>
      <translation>在你答复之前，同步会一直等待。保留这些笔记会让它们在每台电脑上恢复。删除后可在收件箱的“历史”中撤销。</translation>
    </message>
    <message>
      <source>Sync waits, because a pull would delete many notes. Answer in the Inbox, or with cardkeep approvals.</source>
      <translation>拉取会删除大量笔记，同步已暂停。请在收件箱中或用 cardkeep approvals 答复。</translation>
    </message>
    <message>
      <source>Sync was turned on for another vault. To sync this one with {url}, choose Review in Settings, or run cardkeep sync --preview and then cardkeep sync.</source>
      <translation>同步是为另一个笔记库开启的。要将此笔记库与 {url} 同步，请在“设置”中查看并确认，或先运行 cardkeep sync --preview，再运行 cardkeep sync。</translation>
    </message>
    <message>
      <source>Sync with git</source>
      <translation>使用 git 同步</translation>
    </message>
    <message>
      <source>Synced</source>
      <translation>已同步</translation>
    </message>
    <message>
      <source>Syncing…</source>
      <translation>正在同步…</translation>
    </message>
    <message>
      <source>Tags</source>
      <translation>标签</translation>
    </message>
    <message>
      <source>Take back</source>
      <translation>放回待审阅</translation>
    </message>
    <message>
      <source>Take back the last Keep or Undo</source>
      <translation>把上一次保留或撤销的更改放回待审阅</translation>
    </message>
    <message>
      <source>Take over</source>
      <translation>沿用</translation>
    </message>
    <message>
      <source>Take over its settings…</source>
      <translation>沿用其设置…</translation>
    </message>
    <message>
      <source>Take over the settings of {plugin}?</source>
      <translation>沿用 {plugin} 的设置？</translation>
    </message>
    <message>
      <source>Take theirs</source>
      <translation>采用对方的</translation>
    </message>
    <message>
      <source>Tell agents to save what is worth keeping.</source>
      <translation>让智能体主动保存值得记住的内容。</translation>
    </message>
    <message>
      <source>Template</source>
      <translation>模板</translation>
    </message>
    <message>
      <source>Test</source>
      <translation>测试</translation>
    </message>
    <message>
      <source>Text added</source>
      <translation>追加内容</translation>
    </message>
    <message>
      <source>Text of the card</source>
      <translation>卡片正文</translation>
    </message>
    <message>
      <source>That adds {length} characters, and one call adds at most {limit}. Send less.</source>
      <translation>这会添加 {length} 个字符，而一次调用最多添加 {limit} 个。请减少内容。</translation>
    </message>
    <message>
      <source>That conversation ends at exchange {last}.</source>
      <translation>那段对话到第 {last} 轮就结束了。</translation>
    </message>
    <message>
      <source>That edit would remove or uncover a secret that is masked. Change the text around it and its label with mode str.</source>
      <translation>此修改会删除或暴露已打码的机密。请用 str 模式修改机密及其标签以外的文字。</translation>
    </message>
    <message>
      <source>That holds until you answer the request in the Inbox.</source>
      <translation>在你答复收件箱中的请求之前保持不变。</translation>
    </message>
    <message>
      <source>That is no day yet. Write it as YYYY-MM-DD.</source>
      <translation>这还不是一个日期。请写成 YYYY-MM-DD。</translation>
    </message>
    <message>
      <source>That is not a usable path.</source>
      <translation>该路径不可用。</translation>
    </message>
    <message>
      <source>That is too long for a title or a path.</source>
      <translation>标题或路径过长。</translation>
    </message>
    <message>
      <source>That name does not work on every system. Use {path}.</source>
      <translation>该名称并非在所有系统上都可用。请改用 {path}。</translation>
    </message>
    <message>
      <source>That names a section. Give only the card, {path}.</source>
      <translation>这指的是一个小节。请只给出卡片：{path}。</translation>
    </message>
    <message>
      <source>That names a section. Give {path} for the whole card, or update the section.</source>
      <translation>这指的是一个小节。如指整张卡片，请给出 {path}；否则请更新该小节。</translation>
    </message>
    <message>
      <source>That project has no memories. The projects are: {projects}.</source>
      <translation>该项目没有记忆。现有的项目：{projects}。</translation>
    </message>
    <message>
      <source>That would be more than the {limit} notes of a vault.</source>
      <translation>这会超过笔记库 {limit} 篇笔记的上限。</translation>
    </message>
    <message>
      <source>That would change the vault's layout, which only the user does.</source>
      <translation>这会改变笔记库的布局，只有用户可以这样做。</translation>
    </message>
    <message>
      <source>That would leave the card empty. To delete a card, forget it.</source>
      <translation>这会清空卡片。如需删除卡片，请使用遗忘操作。</translation>
    </message>
    <message>
      <source>The MCP memory server's file</source>
      <translation>MCP 记忆服务器的文件</translation>
    </message>
    <message>
      <source>The address is for the vault {name}, which may be another. Check the card, and give its path.</source>
      <translation>该地址指向笔记库 {name}，可能不是当前这个。请核对卡片，并给出它的路径。</translation>
    </message>
    <message>
      <source>The address of a private repository, or an empty folder on a drive or a server. For an address, git signs in with this computer's SSH key or saved login.</source>
      <translation>填写私有仓库的地址，或磁盘、服务器上的一个空文件夹。使用地址时，git 会用这台电脑的 SSH 密钥或已保存的登录信息登录。</translation>
    </message>
    <message>
      <source>The address to download models from. If empty, huggingface.co.</source>
      <translation>下载模型的地址。留空则为 huggingface.co。</translation>
    </message>
    <message>
      <source>The agent cannot start {program} ({reason}). Reconnect it.</source>
      <translation>智能体无法启动 {program}（{reason}）。请重新连接。</translation>
    </message>
    <message>
      <source>The agent gets your user file, the briefing and reminders.</source>
      <translation>智能体会得到你的用户文件、简报和提醒。</translation>
    </message>
    <message>
      <source>The agent's command did not answer within {seconds} seconds.</source>
      <translation>智能体的命令在 {seconds} 秒内没有响应。</translation>
    </message>
    <message>
      <source>The agent's command ended without an answer. {reason}</source>
      <translation>智能体的命令没有响应就退出了。{reason}</translation>
    </message>
    <message>
      <source>The branch was switched during the sync.</source>
      <translation>同步期间切换了分支。</translation>
    </message>
    <message>
      <source>The call was refused. {reason}</source>
      <translation>调用被拒绝。{reason}</translation>
    </message>
    <message>
      <source>The card already has that title.</source>
      <translation>卡片已经是这个标题。</translation>
    </message>
    <message>
      <source>The card as it is now</source>
      <translation>卡片现在的内容</translation>
    </message>
    <message>
      <source>The card has been changed, moved or deleted since the request was made.</source>
      <translation>请求发出后，卡片已被更改、移动或删除。</translation>
    </message>
    <message>
      <source>The card has no such section. It has: {headings}.</source>
      <translation>卡片中没有该小节。现有小节：{headings}。</translation>
    </message>
    <message>
      <source>The card was superseded or had expired, and is current again.</source>
      <translation>这张卡片此前已被取代或已过期，现在重新生效。</translation>
    </message>
    <message>
      <source>The card would have {length} characters, and the hard limit is {limit}. Keep the conclusion, and link to a document or another card for the rest.</source>
      <translation>卡片将达到 {length} 个字符，而硬上限是 {limit}。请保留结论，其余内容改为链接到文档或其他卡片。</translation>
    </message>
    <message>
      <source>The clients are: {clients}.</source>
      <translation>可用的客户端有：{clients}。</translation>
    </message>
    <message>
      <source>The copy: {name}</source>
      <translation>副本：{name}</translation>
    </message>
    <message>
      <source>The file name {path} is taken.</source>
      <translation>文件名 {path} 已被占用。</translation>
    </message>
    <message>
      <source>The first</source>
      <translation>第一条</translation>
    </message>
    <message>
      <source>The folder of Markdown notes that holds the cards.</source>
      <translation>存放卡片的 Markdown 笔记文件夹。</translation>
    </message>
    <message>
      <source>The folder {old} is now {new}, so {key} names {new}.</source>
      <translation>文件夹 {old} 现在是 {new}，因此 {key} 中已写入 {new}。</translation>
    </message>
    <message>
      <source>The git repository around the vault ignores the vault's folder.</source>
      <translation>外层 git 仓库忽略了笔记库文件夹。</translation>
    </message>
    <message>
      <source>The guarded folder “{folder}” has gone</source>
      <translation>受保护的文件夹“{folder}”不见了</translation>
    </message>
    <message>
      <source>The hidden folder “{folder}” has gone</source>
      <translation>隐藏的文件夹“{folder}”不见了</translation>
    </message>
    <message>
      <source>The history has no change {id}.</source>
      <translation>历史中没有编号为 {id} 的修改。</translation>
    </message>
    <message>
      <source>The history has no {path} from before change {id}.</source>
      <translation>历史中没有修改 {id} 之前的 {path}。</translation>
    </message>
    <message>
      <source>The history in {path} cannot be used: {reason}.</source>
      <translation>{path} 中的历史无法使用：{reason}。</translation>
    </message>
    <message>
      <source>The history in {path} is damaged. Stop Cardkeep and move that file aside: no card is lost, but earlier changes cannot be undone.</source>
      <translation>{path} 中的历史已损坏。请退出 Cardkeep 并移走该文件：卡片不会丢失，但之前的修改将无法撤销。</translation>
    </message>
    <message>
      <source>The history in {path} was written by a newer Cardkeep. Please upgrade.</source>
      <translation>{path} 中的历史由更新版本的 Cardkeep 写入。请升级。</translation>
    </message>
    <message>
      <source>The history no longer has that version.</source>
      <translation>历史中已没有那个版本。</translation>
    </message>
    <message>
      <source>The history was damaged, so a new one was begun. No card is lost, but earlier changes cannot be undone. Delete {path} to clear this notice.</source>
      <translation>历史记录已损坏，因此已开始新的记录。卡片没有丢失，但更早的更改无法撤销。删除 {path} 即可清除此提示。</translation>
    </message>
    <message>
      <source>The hub offers no model {model}.</source>
      <translation>模型库中没有模型 {model}。</translation>
    </message>
    <message>
      <source>The image {path} is outside the vault and was not copied.</source>
      <translation>图片 {path} 在笔记库之外，未被复制。</translation>
    </message>
    <message>
      <source>The image {path} is outside the vault. It is copied if the user allows it.</source>
      <translation>图片 {path} 在笔记库之外，用户允许后才会复制。</translation>
    </message>
    <message>
      <source>The image {path} was not found.</source>
      <translation>未找到图片 {path}。</translation>
    </message>
    <message>
      <source>The images come to more than {limit} MiB. Import one subfolder at a time.</source>
      <translation>图片总计超过 {limit} MiB。请按子文件夹分批导入。</translation>
    </message>
    <message>
      <source>The last 7 days</source>
      <translation>最近 7 天</translation>
    </message>
    <message>
      <source>The last conversation</source>
      <translation>上一次对话</translation>
    </message>
    <message>
      <source>The last day on which it is true: YYYY-MM-DD</source>
      <translation>仍然成立的最后一天：YYYY-MM-DD</translation>
    </message>
    <message>
      <source>The last sync failed</source>
      <translation>上次同步失败</translation>
    </message>
    <message>
      <source>The lines of both versions are here. Remove those that you do not want.</source>
      <translation>两个版本的所有行都在这里。请删去不需要的行。</translation>
    </message>
    <message>
      <source>The login to {url} was refused. Make git fetch work there without a prompt, with an SSH key or a credential helper ({reason}).</source>
      <translation>登录 {url} 被拒绝。请使用 SSH 密钥或凭据助手，让 git fetch 无需提示即可运行（{reason}）。</translation>
    </message>
    <message>
      <source>The memory folder is hidden from agents.</source>
      <translation>记忆文件夹已对智能体隐藏。</translation>
    </message>
    <message>
      <source>The memory folder {path} is missing.</source>
      <translation>记忆文件夹 {path} 不存在。</translation>
    </message>
    <message>
      <source>The model in {folder} failed its check: it does not match sentences that mean the same. Choose another model.</source>
      <translation>{folder} 中的模型未通过自检：它认不出意思相同的句子。请换一个模型。</translation>
    </message>
    <message>
      <source>The model {model} cannot be loaded: {reason}</source>
      <translation>无法加载模型 {model}：{reason}</translation>
    </message>
    <message>
      <source>The model {model} could not be downloaded: {reason}</source>
      <translation>无法下载模型 {model}：{reason}</translation>
    </message>
    <message>
      <source>The model {model} has no ONNX file, such as onnx/model.onnx.</source>
      <translation>模型 {model} 没有 ONNX 文件（如 onnx/model.onnx）。</translation>
    </message>
    <message>
      <source>The model {model} has no tokenizer.json.</source>
      <translation>模型 {model} 没有 tokenizer.json。</translation>
    </message>
    <message>
      <source>The model {model} needs more than mean or CLS pooling.</source>
      <translation>模型 {model} 需要均值或 CLS 之外的池化方式。</translation>
    </message>
    <message>
      <source>The name of {path} is not UTF-8. Rename it.</source>
      <translation>{path} 的名称不是 UTF-8。请重命名。</translation>
    </message>
    <message>
      <source>The note of that name is in the trash.</source>
      <translation>同名笔记在回收站中。</translation>
    </message>
    <message>
      <source>The notes that agents are told of. If empty, the vault.</source>
      <translation>要告知智能体的笔记。留空则为整个笔记库。</translation>
    </message>
    <message>
      <source>The oldest additions moved to {path}.</source>
      <translation>最早添加的内容已移到 {path}。</translation>
    </message>
    <message>
      <source>The only card called {name} belongs to the project {project}. If you mean that one, give its path, {path}.</source>
      <translation>唯一名为 {name} 的卡片属于项目 {project}。如果指的就是它，请给出路径 {path}。</translation>
    </message>
    <message>
      <source>The path must start with one of: {domains}.</source>
      <translation>路径必须以下列之一开头：{domains}。</translation>
    </message>
    <message>
      <source>The preview ends here. Choose Edit for the whole text.</source>
      <translation>预览到此为止。点击“编辑”可查看全文。</translation>
    </message>
    <message>
      <source>The project's folder, to see its memories</source>
      <translation>填写项目文件夹，查看该项目的记忆</translation>
    </message>
    <message>
      <source>The projects that you have allowed.</source>
      <translation>你已允许的项目。</translation>
    </message>
    <message>
      <source>The push to {url} was rejected ({reason}).</source>
      <translation>推送到 {url} 被拒绝（{reason}）。</translation>
    </message>
    <message>
      <source>The query * lists where the latest conversations ended.</source>
      <translation>查询 * 可列出最近各次对话的结尾。</translation>
    </message>
    <message>
      <source>The remote cannot lie inside the vault.</source>
      <translation>远程仓库不能位于笔记库内。</translation>
    </message>
    <message>
      <source>The remote changed during every push. The next sync tries again.</source>
      <translation>每次推送时远程都发生了变化。下次同步会重试。</translation>
    </message>
    <message>
      <source>The remote has changed since this preview. Close it, and look again.</source>
      <translation>预览之后远程仓库已更改。请关闭后重新查看。</translation>
    </message>
    <message>
      <source>The remote was changed during the sync.</source>
      <translation>同步期间远程仓库被更改了。</translation>
    </message>
    <message>
      <source>The remote {url} cannot be reached ({reason}).</source>
      <translation>无法连接远程 {url}（{reason}）。</translation>
    </message>
    <message>
      <source>The remote {url} did not answer in time.</source>
      <translation>远程 {url} 响应超时。</translation>
    </message>
    <message>
      <source>The remote's history was rewritten, and a sync would bring back what was removed. Use git to rebase this repository, or to push it.</source>
      <translation>远程历史已被改写，同步会带回已删除的内容。请用 git 对此仓库变基，或将其推送。</translation>
    </message>
    <message>
      <source>The repository has no remote. Add one: git remote add origin URL</source>
      <translation>仓库没有远程。请添加：git remote add origin URL</translation>
    </message>
    <message>
      <source>The repository is on no branch (detached HEAD). Switch to a branch.</source>
      <translation>仓库不在任何分支上（HEAD 已分离）。请切换到一个分支。</translation>
    </message>
    <message>
      <source>The request about {path} waits no longer, because the user has trusted that project in the settings. There is nothing more to do.</source>
      <translation>关于 {path} 的请求已不再等待，因为用户已在设置中信任该项目。无需再做什么。</translation>
    </message>
    <message>
      <source>The request for credentials has lapsed without an answer, because their card was changed, moved or deleted. Call again if you still need them.</source>
      <translation>凭据请求未获答复便已失效，因为对应的卡片已被修改、移动或删除。如果仍然需要，请再次调用。</translation>
    </message>
    <message>
      <source>The rules are shortened to fit the budget.</source>
      <translation>规则已缩短以符合预算。</translation>
    </message>
    <message>
      <source>The second</source>
      <translation>第二条</translation>
    </message>
    <message>
      <source>The section {name} is new.</source>
      <translation>{name} 是新建的小节。</translation>
    </message>
    <message>
      <source>The settings of {name} do not name Cardkeep. Connect it.</source>
      <translation>{name} 的配置中没有 Cardkeep。请先连接。</translation>
    </message>
    <message>
      <source>The source must be the full path of a file or folder.</source>
      <translation>来源必须是文件或文件夹的完整路径。</translation>
    </message>
    <message>
      <source>The source or the vault has changed since the preview. Preview it again.</source>
      <translation>预览之后来源或笔记库已变动。请重新预览。</translation>
    </message>
    <message>
      <source>The template's Templater commands are in the note, and have not been run.</source>
      <translation>模板中的 Templater 命令已写入笔记，但尚未运行。</translation>
    </message>
    <message>
      <source>The text declares the domain {domain}, but the path is in another.</source>
      <translation>文本声明的领域是 {domain}，但路径属于其他领域。</translation>
    </message>
    <message>
      <source>The text for {path} holds half of a Unicode surrogate pair. Remove it.</source>
      <translation>{path} 的文字含有不完整的 Unicode 代理对。请将其删除。</translation>
    </message>
    <message>
      <source>The text is back.</source>
      <translation>文字已找回。</translation>
    </message>
    <message>
      <source>The text is the same.</source>
      <translation>内容相同。</translation>
    </message>
    <message>
      <source>The text seems to hold a secret ({kind}).</source>
      <translation>文字中似乎含有机密（{kind}）。</translation>
    </message>
    <message>
      <source>The text that was kept is here together with what the card says now. Where they differ, the lines are marked. Remove those that you do not want.</source>
      <translation>这里是保留下来的文字和卡片现在的内容，不同的行已标出。请删去不需要的行。</translation>
    </message>
    <message>
      <source>The top of the vault</source>
      <translation>笔记库的顶层</translation>
    </message>
    <message>
      <source>The transcript {path} cannot be read. Cardkeep keeps trying.</source>
      <translation>无法读取对话记录 {path}。Cardkeep 会继续尝试。</translation>
    </message>
    <message>
      <source>The trash is empty.</source>
      <translation>回收站是空的。</translation>
    </message>
    <message>
      <source>The two versions stay as they were.</source>
      <translation>两个版本都保持原样。</translation>
    </message>
    <message>
      <source>The user file ({size} bytes) is left out, as it is over the budget. Shorten it, or raise max_context_bytes.</source>
      <translation>用户文件（{size} 字节）超出预算，未被提供。请将其缩短，或调高 max_context_bytes。</translation>
    </message>
    <message>
      <source>The user file is in a folder hidden from agents.</source>
      <translation>用户文件位于对智能体隐藏的文件夹中。</translation>
    </message>
    <message>
      <source>The user file is left out: it is a credential.</source>
      <translation>用户文件是凭据，未被提供。</translation>
    </message>
    <message>
      <source>The user file is too long for the hooks of {clients}, whose models are only told to read it. Shorten it.</source>
      <translation>用户文件太长，{clients} 的钩子放不下，其模型只会被告知去读取它。请缩短该文件。</translation>
    </message>
    <message>
      <source>The user file {path} is missing.</source>
      <translation>用户文件 {path} 不存在。</translation>
    </message>
    <message>
      <source>The user has declined access to credentials. Do not ask again.</source>
      <translation>用户已拒绝访问凭据。请勿再次请求。</translation>
    </message>
    <message>
      <source>The user has paused changes by agents. Reading still works.</source>
      <translation>用户已暂停智能体的修改。仍可读取。</translation>
    </message>
    <message>
      <source>The usual folder</source>
      <translation>默认文件夹</translation>
    </message>
    <message>
      <source>The value of {key} cannot be a property.</source>
      <translation>{key} 的值不能用作属性。</translation>
    </message>
    <message>
      <source>The vault folder {path} is missing.</source>
      <translation>笔记库文件夹 {path} 不存在。</translation>
    </message>
    <message>
      <source>The vault has more than {limit} notes.</source>
      <translation>笔记库的笔记超过 {limit} 篇。</translation>
    </message>
    <message>
      <source>The vault has no folder {folder}.</source>
      <translation>笔记库中没有文件夹 {folder}。</translation>
    </message>
    <message>
      <source>The vault has no template {path}.</source>
      <translation>笔记库中没有模板 {path}。</translation>
    </message>
    <message>
      <source>The vault is a git repository already. Nothing is pushed yet.</source>
      <translation>笔记库已经是 git 仓库。此时还不会推送任何内容。</translation>
    </message>
    <message>
      <source>The vault is not in a git repository. Run git init or git clone.</source>
      <translation>笔记库不在 git 仓库中。请运行 git init 或 git clone。</translation>
    </message>
    <message>
      <source>The vault is part of the git repository {path}, and is synced with it.</source>
      <translation>笔记库是 git 仓库 {path} 的一部分，会随该仓库同步。</translation>
    </message>
    <message>
      <source>The vault is part of the repository {path}, whose remote Cardkeep leaves alone.</source>
      <translation>笔记库是仓库 {path} 的一部分，Cardkeep 不会更改它的远程仓库。</translation>
    </message>
    <message>
      <source>The vault is still being indexed, so notes may be missing.</source>
      <translation>笔记库仍在索引中，可能缺少部分笔记。</translation>
    </message>
    <message>
      <source>The vault is still being indexed. Try again in a minute.</source>
      <translation>笔记库仍在索引中。请一分钟后重试。</translation>
    </message>
    <message>
      <source>The vault's remote has changed. To sync with {url}, choose Review in Settings, or run cardkeep sync --preview and then cardkeep sync.</source>
      <translation>笔记库的远程仓库已更改。要与 {url} 同步，请在“设置”中查看并确认，或先运行 cardkeep sync --preview，再运行 cardkeep sync。</translation>
    </message>
    <message>
      <source>The whole path of a file or folder</source>
      <translation>文件或文件夹的完整路径</translation>
    </message>
    <message>
      <source>The whole text</source>
      <translation>全文</translation>
    </message>
    <message>
      <source>The working directory {path} is no absolute path.</source>
      <translation>工作目录 {path} 不是绝对路径。</translation>
    </message>
    <message>
      <source>The {kind} request about {path} has lapsed without an answer, because the card has changed. It was not carried out. Read the card, and ask again if that is still needed.</source>
      <translation>关于 {path} 的 {kind} 请求未获答复便已失效，因为卡片已被修改。该请求没有执行。请先读取卡片，如果仍有需要再重新请求。</translation>
    </message>
    <message>
      <source>The {kind} request about {path} has lapsed without an answer, because the card was moved or deleted. Search for it, and ask again if that is still needed.</source>
      <translation>关于 {path} 的 {kind} 请求未获答复便已失效，因为卡片已被移动或删除。请先搜索它，如果仍有需要再重新请求。</translation>
    </message>
    <message>
      <source>Their notes are credentials, like those in a folder named credentials.</source>
      <translation>其中的笔记都是凭据，与名为 credentials 的文件夹中的笔记一样。</translation>
    </message>
    <message>
      <source>Theme</source>
      <translation>主题</translation>
    </message>
    <message>
      <source>Then search past conversations, which may still quote it</source>
      <translation>之后搜索过往对话，其中可能仍有它的内容</translation>
    </message>
    <message>
      <source>There are no folders of your own yet. You can hide one later, in Vault.</source>
      <translation>还没有你自己的文件夹。以后可以在“笔记库”中隐藏文件夹。</translation>
    </message>
    <message>
      <source>There is no change to undo.</source>
      <translation>没有可撤销的修改。</translation>
    </message>
    <message>
      <source>There is no conversation {id}.</source>
      <translation>没有对话 {id}。</translation>
    </message>
    <message>
      <source>There is no daily note for today yet. Saving to the title today starts it.</source>
      <translation>今天还没有日记。以 today 为标题保存即可创建。</translation>
    </message>
    <message>
      <source>There is no file or folder {path}.</source>
      <translation>文件或文件夹 {path} 不存在。</translation>
    </message>
    <message>
      <source>There is no file {path}.</source>
      <translation>文件 {path} 不存在。</translation>
    </message>
    <message>
      <source>There is no folder {name}. The folders are: {folders}.</source>
      <translation>没有名为 {name} 的文件夹。现有的文件夹：{folders}。</translation>
    </message>
    <message>
      <source>There is no folder {path}. Give its whole path.</source>
      <translation>没有文件夹 {path}。请给出完整路径。</translation>
    </message>
    <message>
      <source>There is no model folder {path}.</source>
      <translation>模型文件夹 {path} 不存在。</translation>
    </message>
    <message>
      <source>There is no parameter {name}. Use: {known}.</source>
      <translation>没有参数 {name}。可用参数：{known}。</translation>
    </message>
    <message>
      <source>There is nothing new to import.</source>
      <translation>没有新内容可导入。</translation>
    </message>
    <message>
      <source>These come with its first call to Cardkeep, so the model's provider sees them. It has no hook, and so gets no reminders.</source>
      <translation>这些内容随它对 Cardkeep 的首次调用提供，因此模型提供商也能看到。它没有钩子，所以不会收到提醒。</translation>
    </message>
    <message>
      <source>These links lead to no note: {links}.</source>
      <translation>这些链接没有指向任何笔记：{links}。</translation>
    </message>
    <message>
      <source>These may contradict each other</source>
      <translation>这两条可能互相矛盾</translation>
    </message>
    <message>
      <source>These properties stay as they are now: {names}</source>
      <translation>这些属性保持现状：{names}</translation>
    </message>
    <message>
      <source>They send it as a bearer token.</source>
      <translation>智能体以 Bearer 令牌的形式发送它。</translation>
    </message>
    <message>
      <source>This agent's settings name no command, and only a command can be tested.</source>
      <translation>此智能体的配置中没有命令，而只有命令才能测试。</translation>
    </message>
    <message>
      <source>This breaks a rule of the vault's layout.</source>
      <translation>这不符合笔记库的布局规则。</translation>
    </message>
    <message>
      <source>This card belongs to no project, so all projects see it.</source>
      <translation>这张卡片不属于任何项目，因此所有项目都能看到它。</translation>
    </message>
    <message>
      <source>This card causes {card}.</source>
      <translation>这张卡片导致 {card}。</translation>
    </message>
    <message>
      <source>This card contradicts {card}.</source>
      <translation>这张卡片与 {card} 矛盾。</translation>
    </message>
    <message>
      <source>This card explains {card}.</source>
      <translation>这张卡片解释了 {card}。</translation>
    </message>
    <message>
      <source>This card has expired. It held until {day}.</source>
      <translation>这张卡片已过期，有效期至 {day}。</translation>
    </message>
    <message>
      <source>This card has no text yet.</source>
      <translation>这张卡片还没有正文。</translation>
    </message>
    <message>
      <source>This card is in the trash.</source>
      <translation>这张卡片在回收站中。</translation>
    </message>
    <message>
      <source>This card is linked with {card} as “{type}”.</source>
      <translation>这张卡片与 {card} 的关系是“{type}”。</translation>
    </message>
    <message>
      <source>This card is marked as no longer true.</source>
      <translation>这张卡片已被标记为不再成立。</translation>
    </message>
    <message>
      <source>This card is no longer true. “{title}” replaces it.</source>
      <translation>这张卡片已不再成立，已被“{title}”取代。</translation>
    </message>
    <message>
      <source>This card is part of {card}.</source>
      <translation>这张卡片属于 {card}。</translation>
    </message>
    <message>
      <source>This card is pinned, so every change to it waits for you.</source>
      <translation>这张卡片已置顶，对它的每次修改都要等你同意。</translation>
    </message>
    <message>
      <source>This card is related to {card}.</source>
      <translation>这张卡片与 {card} 相关。</translation>
    </message>
    <message>
      <source>This card mentions {card}.</source>
      <translation>这张卡片提到了 {card}。</translation>
    </message>
    <message>
      <source>This card replaced {card}.</source>
      <translation>这张卡片取代了 {card}。</translation>
    </message>
    <message>
      <source>This card was changed by {who} at {theirs}, and that clashes with your unsaved text from {mine}.</source>
      <translation>{who} 在 {theirs} 修改了这张卡片，与你在 {mine} 输入但未保存的文字冲突。</translation>
    </message>
    <message>
      <source>This card was deleted. Your unsaved text is still here.</source>
      <translation>这张卡片已被删除。你未保存的文字还在。</translation>
    </message>
    <message>
      <source>This deletes the record of agents' reads, searches, refusals and context, and cannot be undone. The history of changes stays.</source>
      <translation>这会删除智能体的读取、搜索、被拒绝的调用和上下文的记录，且无法撤销。更改历史会保留。</translation>
    </message>
    <message>
      <source>This downloads {size} from {source}: the model {model}. It runs on this computer, and no note is sent anywhere. Word search answers meanwhile.</source>
      <translation>将从 {source} 下载 {size}：模型 {model}。它在这台电脑上运行，不会把任何笔记发往别处。下载期间仍可按词搜索。</translation>
    </message>
    <message>
      <source>This erases {count} kept conversation for good. The agent's own copy, if it still has one, stays.</source>
      <translation>这将永久抹除 {count} 段已保存的对话。智能体自己的副本（如果还有）不受影响。</translation>
    </message>
    <message>
      <source>This erases {count} kept conversations for good. The agents' own copies, where they still have them, stay.</source>
      <translation>这将永久抹除 {count} 段已保存的对话。智能体自己的副本（如果还有）不受影响。</translation>
    </message>
    <message>
      <source>This file does not exist yet. Saving creates it.</source>
      <translation>此文件尚不存在，保存时会创建。</translation>
    </message>
    <message>
      <source>This file has no history.</source>
      <translation>这个文件没有历史。</translation>
    </message>
    <message>
      <source>This file is outside the vault. Allowing copies it in, where agents see it.</source>
      <translation>此文件在笔记库之外。允许后会复制进来，智能体即可看到。</translation>
    </message>
    <message>
      <source>This folder has no notes.</source>
      <translation>此文件夹中没有笔记。</translation>
    </message>
    <message>
      <source>This folder is new. It may be the guarded folder “{origin}” under another name, or hold notes from it, so it is guarded in the same way for now.</source>
      <translation>这是一个新文件夹。它可能是改了名的受保护文件夹“{origin}”，或含有其中的笔记，因此暂时受到同样的保护。</translation>
    </message>
    <message>
      <source>This is a new card, beside others of that title: {paths}. To add to one of those, use memory_update with its path.</source>
      <translation>这是一张新卡片，另有同名卡片：{paths}。要向其中一张添加内容，请用 memory_update 并给出其路径。</translation>
    </message>
    <message>
      <source>This is off. Nothing new is kept, and agents cannot see these.</source>
      <translation>此功能已关闭。不再保留新对话，智能体也看不到这些对话。</translation>
    </message>
    <message>
      <source>This is one of your own notes, and it would no longer count as current.</source>
      <translation>这是你自己的笔记，修改后它将不再算作现行内容。</translation>
    </message>
    <message>
      <source>This is one of your own notes, and much of its text would go.</source>
      <translation>这是你自己的笔记，其中大量文字将被删去。</translation>
    </message>
    <message>
      <source>This message brings up no further card.</source>
      <translation>这条消息不会带出其他卡片。</translation>
    </message>
    <message>
      <source>This note holds credentials, so its text is not shown here.</source>
      <translation>这篇笔记含有凭据，因此这里不显示其内容。</translation>
    </message>
    <message>
      <source>This project</source>
      <translation>本项目</translation>
    </message>
    <message>
      <source>This project has no memories.</source>
      <translation>此项目没有记忆。</translation>
    </message>
    <message>
      <source>This request waits no longer.</source>
      <translation>此请求已无需答复。</translation>
    </message>
    <message>
      <source>This vault cannot be synced yet.</source>
      <translation>此笔记库暂时无法同步。</translation>
    </message>
    <message>
      <source>This vault does not have the indexed layout.</source>
      <translation>此笔记库不是索引式布局。</translation>
    </message>
    <message>
      <source>This would import from {tool} into {folder}.</source>
      <translation>将导入到 {folder}，来源：{tool}。</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>To change a card's title, use memory_update with mode rename.</source>
      <translation>要修改卡片标题，请使用 memory_update 的 rename 模式。</translation>
    </message>
    <message>
      <source>To delete a card, use memory_forget.</source>
      <translation>如需删除卡片，请使用 memory_forget。</translation>
    </message>
    <message>
      <source>To review</source>
      <translation>待审阅</translation>
    </message>
    <message>
      <source>Today</source>
      <translation>今天</translation>
    </message>
    <message>
      <source>Token</source>
      <translation>令牌</translation>
    </message>
    <message>
      <source>Tokens, estimated</source>
      <translation>Token（估算）</translation>
    </message>
    <message>
      <source>Too large to sync</source>
      <translation>文件过大，无法同步</translation>
    </message>
    <message>
      <source>Tools and rules {count}</source>
      <translation>工具与规则 {count}</translation>
    </message>
    <message>
      <source>Top level</source>
      <translation>根目录</translation>
    </message>
    <message>
      <source>Trash</source>
      <translation>回收站</translation>
    </message>
    <message>
      <source>Trusted projects</source>
      <translation>受信任的项目</translation>
    </message>
    <message>
      <source>Try a message, to see what it is reminded of</source>
      <translation>试一条消息，看看它会想起什么</translation>
    </message>
    <message>
      <source>Try again</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>Try other words, or fewer filters.</source>
      <translation>试试其他词，或减少筛选条件。</translation>
    </message>
    <message>
      <source>Turn it on</source>
      <translation>开启</translation>
    </message>
    <message>
      <source>Turn it on, and download the model (about {size})</source>
      <translation>开启并下载模型（约 {size}）</translation>
    </message>
    <message>
      <source>Turn on and sync</source>
      <translation>开启并同步</translation>
    </message>
    <message>
      <source>Turn on sync?</source>
      <translation>开启同步？</translation>
    </message>
    <message>
      <source>Two machines changed the same lines. Compare the versions to settle it.</source>
      <translation>两台电脑修改了相同的行。请比较两个版本后决定。</translation>
    </message>
    <message>
      <source>Two machines changed {path} in different ways. Its conflict copy, {copy}, which is not searched, says instead: “{text}”. Only the user can settle it.</source>
      <translation>两台机器对 {path} 做了不同的修改。它的冲突副本 {copy} 不参与搜索，其中写的是：“{text}”。只有用户能处理这个冲突。</translation>
    </message>
    <message>
      <source>Two versions of “{title}”</source>
      <translation>“{title}”的两个版本</translation>
    </message>
    <message>
      <source>Undid a change</source>
      <translation>撤销修改</translation>
    </message>
    <message>
      <source>Undid {count} change.</source>
      <translation>已撤销 {count} 项更改。</translation>
    </message>
    <message>
      <source>Undid {count} changes.</source>
      <translation>已撤销 {count} 项更改。</translation>
    </message>
    <message>
      <source>Undid “{title}”.</source>
      <translation>已撤销“{title}”。</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Undo all</source>
      <translation>整组撤销</translation>
    </message>
    <message>
      <source>Undo the change</source>
      <translation>撤销此更改</translation>
    </message>
    <message>
      <source>Undo the day</source>
      <translation>撤销当天</translation>
    </message>
    <message>
      <source>Undo the day…</source>
      <translation>撤销当天…</translation>
    </message>
    <message>
      <source>Undo the group…</source>
      <translation>撤销整组…</translation>
    </message>
    <message>
      <source>Undo the import</source>
      <translation>撤销导入</translation>
    </message>
    <message>
      <source>Undo the other change</source>
      <translation>撤销另一项更改</translation>
    </message>
    <message>
      <source>Undo the other {count} changes</source>
      <translation>撤销其余 {count} 项更改</translation>
    </message>
    <message>
      <source>Undo this change</source>
      <translation>撤销此修改</translation>
    </message>
    <message>
      <source>Undo {count} change?</source>
      <translation>撤销 {count} 项更改？</translation>
    </message>
    <message>
      <source>Undo {count} changes?</source>
      <translation>撤销 {count} 项更改？</translation>
    </message>
    <message>
      <source>Undone</source>
      <translation>已撤销</translation>
    </message>
    <message>
      <source>Undone.</source>
      <translation>已撤销。</translation>
    </message>
    <message>
      <source>Unlinked</source>
      <translation>取消链接</translation>
    </message>
    <message>
      <source>Unpinned</source>
      <translation>取消置顶</translation>
    </message>
    <message>
      <source>Unreadable notes</source>
      <translation>无法读取的笔记</translation>
    </message>
    <message>
      <source>Unsaved</source>
      <translation>未保存</translation>
    </message>
    <message>
      <source>Unsaved text set aside</source>
      <translation>搁置未保存的文字</translation>
    </message>
    <message>
      <source>Unsaved, merged with an edit by {who}</source>
      <translation>未保存，已合并 {who} 的修改</translation>
    </message>
    <message>
      <source>Untick it to go on without, or give the address of a mirror:</source>
      <translation>取消勾选可跳过，或填写镜像地址：</translation>
    </message>
    <message>
      <source>Untick what is private. Notes at the top of the vault are always seen.</source>
      <translation>请取消勾选私密的文件夹。笔记库根目录下的笔记始终可见。</translation>
    </message>
    <message>
      <source>Untitled</source>
      <translation>无标题</translation>
    </message>
    <message>
      <source>Untitled conversation</source>
      <translation>无标题对话</translation>
    </message>
    <message>
      <source>Updated</source>
      <translation>更新</translation>
    </message>
    <message>
      <source>Upkeep</source>
      <translation>维护</translation>
    </message>
    <message>
      <source>Use is not recorded while the history is off.</source>
      <translation>历史记录关闭时，不记录使用情况。</translation>
    </message>
    <message>
      <source>Use the .memory folders of trusted projects.</source>
      <translation>使用受信任项目的 .memory 文件夹。</translation>
    </message>
    <message>
      <source>Use the copy</source>
      <translation>改用副本</translation>
    </message>
    <message>
      <source>Use this project's memory?</source>
      <translation>使用此项目的记忆？</translation>
    </message>
    <message>
      <source>Uses the vault {path}</source>
      <translation>使用笔记库 {path}</translation>
    </message>
    <message>
      <source>Vault</source>
      <translation>笔记库</translation>
    </message>
    <message>
      <source>Vault folder</source>
      <translation>笔记库文件夹</translation>
    </message>
    <message>
      <source>Views</source>
      <translation>视图</translation>
    </message>
    <message>
      <source>Waiting for the first memory…</source>
      <translation>正在等待第一条记忆…</translation>
    </message>
    <message>
      <source>Welcome. Cardkeep keeps what your agents remember as Markdown cards, in a folder of yours that it calls the vault.</source>
      <translation>欢迎。Cardkeep 把智能体记住的内容存为 Markdown 卡片，放在你自己的文件夹里，这个文件夹称为笔记库。</translation>
    </message>
    <message>
      <source>What Restore would change</source>
      <translation>恢复后会有的变化</translation>
    </message>
    <message>
      <source>What agents are told unasked</source>
      <translation>主动告诉智能体的内容</translation>
    </message>
    <message>
      <source>What agents can see</source>
      <translation>智能体能看到什么</translation>
    </message>
    <message>
      <source>What agents know about you in every project.</source>
      <translation>智能体在每个项目中都知道的关于你的事。</translation>
    </message>
    <message>
      <source>What agents may do</source>
      <translation>智能体的权限</translation>
    </message>
    <message>
      <source>What agents save or change appears here, for you to keep or undo. Try telling one: “Remember that I prefer short answers.”</source>
      <translation>智能体保存或更改的内容会出现在这里，由你决定保留还是撤销。试着对智能体说：“记住我喜欢简短的回答。”</translation>
    </message>
    <message>
      <source>What an agent's search returns</source>
      <translation>智能体的搜索结果</translation>
    </message>
    <message>
      <source>What changed</source>
      <translation>修改内容</translation>
    </message>
    <message>
      <source>What changed then</source>
      <translation>当时的更改</translation>
    </message>
    <message>
      <source>What it is told</source>
      <translation>它会被告知什么</translation>
    </message>
    <message>
      <source>What it would be told</source>
      <translation>连接后它会被告知什么</translation>
    </message>
    <message>
      <source>What may agents do there?</source>
      <translation>智能体可以在其中做什么？</translation>
    </message>
    <message>
      <source>What the import adds</source>
      <translation>导入将添加的内容</translation>
    </message>
    <message>
      <source>What to import</source>
      <translation>导入来源</translation>
    </message>
    <message>
      <source>What would be pushed</source>
      <translation>将要推送的内容</translation>
    </message>
    <message>
      <source>What would change</source>
      <translation>将要修改的内容</translation>
    </message>
    <message>
      <source>What you and your agents do will be listed here.</source>
      <translation>你和智能体的操作会列在这里。</translation>
    </message>
    <message>
      <source>Whatever is kept beyond this limit is erased for good. Now that is nothing.</source>
      <translation>超出此限制的对话会被永久抹除。目前没有这样的对话。</translation>
    </message>
    <message>
      <source>Whatever they write shows in your Inbox, and can be undone.</source>
      <translation>它们写的一切都会出现在收件箱中，并且可以撤销。</translation>
    </message>
    <message>
      <source>Whatever you have written there since stays. You can undo it afterwards.</source>
      <translation>你在此之后写下的内容都会保留。事后可以撤销。</translation>
    </message>
    <message>
      <source>Where agents' new memories go. If empty, the top of the vault.</source>
      <translation>智能体的新记忆存放的位置。留空则为笔记库的顶层。</translation>
    </message>
    <message>
      <source>Where it stands in DSH's prompt. Higher is later.</source>
      <translation>在 DSH 提示词中的位置，数值越大越靠后。</translation>
    </message>
    <message>
      <source>Where memories go</source>
      <translation>记忆存放在哪里</translation>
    </message>
    <message>
      <source>Where should memories live?</source>
      <translation>把记忆存放在哪里？</translation>
    </message>
    <message>
      <source>Where to sync to</source>
      <translation>同步到哪里</translation>
    </message>
    <message>
      <source>Where you left off</source>
      <translation>上次停在这里</translation>
    </message>
    <message>
      <source>Which card replaces these {count}?</source>
      <translation>哪张卡片取代了这 {count} 张？</translation>
    </message>
    <message>
      <source>Which card replaces this one?</source>
      <translation>哪张卡片取代了它？</translation>
    </message>
    <message>
      <source>Which is still true?</source>
      <translation>哪一条仍然成立？</translation>
    </message>
    <message>
      <source>Whichever you choose, the other text is kept.</source>
      <translation>无论选择哪个，另一份文字都会保留。</translation>
    </message>
    <message>
      <source>Whoever can read the remote will see what you push, and git's history keeps it.</source>
      <translation>能读取远程仓库的人都会看到你推送的内容，git 的历史也会一直保留它。</translation>
    </message>
    <message>
      <source>Whole vault</source>
      <translation>整个笔记库</translation>
    </message>
    <message>
      <source>Why</source>
      <translation>原因</translation>
    </message>
    <message>
      <source>Windows denies access to {path}. If another program has it open, close it there and try again.</source>
      <translation>Windows 拒绝访问 {path}。如果另一个程序正打开着它，请先在那里关闭，然后重试。</translation>
    </message>
    <message>
      <source>Words that remind an agent of this card</source>
      <translation>能让智能体想起这张卡片的词</translation>
    </message>
    <message>
      <source>Working folder</source>
      <translation>工作文件夹</translation>
    </message>
    <message>
      <source>Worth a look</source>
      <translation>请留意</translation>
    </message>
    <message>
      <source>Would be pushed</source>
      <translation>将被推送</translation>
    </message>
    <message>
      <source>Write in Markdown. Type [[ to link to another card.</source>
      <translation>用 Markdown 书写。输入 [[ 可链接其他卡片。</translation>
    </message>
    <message>
      <source>Writes</source>
      <translation>写入</translation>
    </message>
    <message>
      <source>Writing the cards…</source>
      <translation>正在写入卡片…</translation>
    </message>
    <message>
      <source>Wrote</source>
      <translation>写入</translation>
    </message>
    <message>
      <source>Yes</source>
      <translation>是</translation>
    </message>
    <message>
      <source>Yesterday</source>
      <translation>昨天</translation>
    </message>
    <message>
      <source>You</source>
      <translation>你</translation>
    </message>
    <message>
      <source>You can change all of this later, in Vault and in Settings.</source>
      <translation>这些以后都可以在“笔记库”和“设置”中更改。</translation>
    </message>
    <message>
      <source>You have no notes of your own here. What agents save is in Memory.</source>
      <translation>这里还没有你自己的笔记。智能体保存的内容在“记忆”中。</translation>
    </message>
    <message>
      <source>You have not seen all of {path} as it is now (version {version}). Read the rest with memory_read from offset {offset}, then try again. It begins:
{text}</source>
      <translation>你尚未看完 {path} 的当前内容（版本 {version}）。请用 memory_read 从偏移 {offset} 读完其余部分后重试。开头如下：
{text}</translation>
    </message>
    <message>
      <source>You have not seen {path} as it is now. Read it first.</source>
      <translation>你还没有看过 {path} 的当前内容。请先读取它。</translation>
    </message>
    <message>
      <source>You have not seen {path} as it is now. Redo your change on this text, and send it with version {version}:
{text}</source>
      <translation>你尚未看过 {path} 的当前内容。请基于以下文字重新修改，并附上版本 {version}：
{text}</translation>
    </message>
    <message>
      <source>You have staged {path} in git. Commit or unstage it.</source>
      <translation>你已在 git 中暂存 {path}。请提交或取消暂存。</translation>
    </message>
    <message>
      <source>You have unsaved text in {titles}, not shown here. Erasing removes that too.</source>
      <translation>{titles} 中有未保存的文字，这里没有显示。抹除时它也会被删去。</translation>
    </message>
    <message>
      <source>You will see what it adds before anything is written.</source>
      <translation>写入之前，你会先看到将添加的内容。</translation>
    </message>
    <message>
      <source>Your email address</source>
      <translation>你的电子邮件地址</translation>
    </message>
    <message>
      <source>Your name</source>
      <translation>你的名字</translation>
    </message>
    <message>
      <source>Your note</source>
      <translation>你的笔记</translation>
    </message>
    <message>
      <source>Your other files sync meanwhile, and this one does once the secret is gone.</source>
      <translation>其他文件照常同步；去掉机密后，这个文件也会同步。</translation>
    </message>
    <message>
      <source>Your other files sync meanwhile.</source>
      <translation>其他文件照常同步。</translation>
    </message>
    <message>
      <source>Your own note</source>
      <translation>你自己的笔记</translation>
    </message>
    <message>
      <source>Your preference</source>
      <translation>你的偏好</translation>
    </message>
    <message>
      <source>Your profile</source>
      <translation>你的简介</translation>
    </message>
    <message>
      <source>Your text was kept in a copy beside the file.</source>
      <translation>你的文字已保存为该文件旁的副本。</translation>
    </message>
    <message>
      <source>Your text was saved as a copy.</source>
      <translation>你的文字已另存为副本。</translation>
    </message>
    <message>
      <source>Your text was set aside. History can bring it back.</source>
      <translation>你的文字已搁置，可在“历史”中找回。</translation>
    </message>
    <message>
      <source>Your text, typed at {time}</source>
      <translation>你的文字，输入于 {time}</translation>
    </message>
    <message>
      <source>[[{target}]] is no file's name</source>
      <translation>[[{target}]] 不是任何文件的名称</translation>
    </message>
    <message>
      <source>[[{target}]] leads nowhere</source>
      <translation>[[{target}]] 没有指向任何笔记</translation>
    </message>
    <message>
      <source>a kb note needs a source</source>
      <translation>kb 笔记需要 source</translation>
    </message>
    <message>
      <source>about {count} tokens</source>
      <translation>约 {count} 个 token</translation>
    </message>
    <message>
      <source>agents may write {limit} at most</source>
      <translation>智能体最多可写 {limit} 个</translation>
    </message>
    <message>
      <source>and {count} more</source>
      <translation>还有 {count} 个</translation>
    </message>
    <message>
      <source>another computer</source>
      <translation>另一台电脑</translation>
    </message>
    <message>
      <source>another editor</source>
      <translation>其他编辑器</translation>
    </message>
    <message>
      <source>as a prompt</source>
      <translation>作为提示词</translation>
    </message>
    <message>
      <source>as a reminder</source>
      <translation>作为提醒</translation>
    </message>
    <message>
      <source>as a resource</source>
      <translation>作为资源</translation>
    </message>
    <message>
      <source>as the list of all cards</source>
      <translation>作为全部卡片的列表</translation>
    </message>
    <message>
      <source>as the rules of memory</source>
      <translation>作为记忆规则</translation>
    </message>
    <message>
      <source>basic-memory's notes</source>
      <translation>basic-memory 的笔记</translation>
    </message>
    <message>
      <source>by the hook</source>
      <translation>通过钩子</translation>
    </message>
    <message>
      <source>by the plugin</source>
      <translation>通过插件</translation>
    </message>
    <message>
      <source>caused by</source>
      <translation>起因于</translation>
    </message>
    <message>
      <source>causes</source>
      <translation>导致</translation>
    </message>
    <message>
      <source>changed on {day}, but updated says {updated}</source>
      <translation>修改于 {day}，但 updated 为 {updated}</translation>
    </message>
    <message>
      <source>content is empty, and this project has no card {title} to replace the others.</source>
      <translation>content 为空，而且本项目中没有可用来取代其他卡片的卡片 {title}。</translation>
    </message>
    <message>
      <source>content is empty.</source>
      <translation>内容为空。</translation>
    </message>
    <message>
      <source>contradicts</source>
      <translation>矛盾</translation>
    </message>
    <message>
      <source>d MMMM yyyy</source>
      <translation>yyyy年M月d日</translation>
    </message>
    <message>
      <source>domain is {domain}, but the folder is {top}</source>
      <translation>domain 为 {domain}，但文件夹是 {top}</translation>
    </message>
    <message>
      <source>edited by {who}</source>
      <translation>修改者：{who}</translation>
    </message>
    <message>
      <source>edited {when}</source>
      <translation>{when}编辑</translation>
    </message>
    <message>
      <source>explained by</source>
      <translation>解释见</translation>
    </message>
    <message>
      <source>explains</source>
      <translation>解释</translation>
    </message>
    <message>
      <source>find cuts into {name}, which stands for inline data.</source>
      <translation>find 截断了 {name}，它代表内嵌数据。</translation>
    </message>
    <message>
      <source>find does not occur in the body. Read the card, and copy the text exactly.</source>
      <translation>正文中没有 find 的内容。请先读取卡片并原样复制文字。</translation>
    </message>
    <message>
      <source>find occurs {count} times. Give more of the text around it.</source>
      <translation>find 出现了 {count} 次。请给出更多上下文。</translation>
    </message>
    <message>
      <source>git {command} failed: {reason}.</source>
      <translation>git {command} 失败：{reason}。</translation>
    </message>
    <message>
      <source>has part</source>
      <translation>包含</translation>
    </message>
    <message>
      <source>just now</source>
      <translation>刚刚</translation>
    </message>
    <message>
      <source>key or token</source>
      <translation>密钥或令牌</translation>
    </message>
    <message>
      <source>keywords needs at least {count} items</source>
      <translation>keywords 至少需要 {count} 项</translation>
    </message>
    <message>
      <source>line {line}</source>
      <translation>第 {line} 行</translation>
    </message>
    <message>
      <source>line {line} of a kb note holds a URL with a login</source>
      <translation>kb 笔记第 {line} 行含有带登录信息的网址</translation>
    </message>
    <message>
      <source>line {line} of a kb note holds a private address</source>
      <translation>kb 笔记第 {line} 行含有内网地址</translation>
    </message>
    <message>
      <source>link will die</source>
      <translation>链接将失效</translation>
    </message>
    <message>
      <source>long for a memory</source>
      <translation>作为记忆偏长</translation>
    </message>
    <message>
      <source>model_mirror must be an address such as https://example.org, without a password.</source>
      <translation>model_mirror 必须是 https://example.org 这样的地址，且不含密码。</translation>
    </message>
    <message>
      <source>never used</source>
      <translation>从未使用</translation>
    </message>
    <message>
      <source>not set</source>
      <translation>未设置</translation>
    </message>
    <message>
      <source>offset is for one card. Give only its path with it.</source>
      <translation>offset 只用于一张卡片。请只给出该卡片的路径。</translation>
    </message>
    <message>
      <source>offset is past the end, which is at {length}.</source>
      <translation>offset 超出了末尾，末尾在 {length}。</translation>
    </message>
    <message>
      <source>over the budget</source>
      <translation>超出预算</translation>
    </message>
    <message>
      <source>part of</source>
      <translation>属于</translation>
    </message>
    <message>
      <source>password</source>
      <translation>密码</translation>
    </message>
    <message>
      <source>private key</source>
      <translation>私钥</translation>
    </message>
    <message>
      <source>read once</source>
      <translation>被读取 1 次</translation>
    </message>
    <message>
      <source>read {count} times</source>
      <translation>被读取 {count} 次</translation>
    </message>
    <message>
      <source>related</source>
      <translation>相关</translation>
    </message>
    <message>
      <source>semantic_model is {value}. Give a name such as owner/model, or a folder's absolute path.</source>
      <translation>semantic_model 为 {value}。请填写 owner/model 形式的名称，或文件夹的绝对路径。</translation>
    </message>
    <message>
      <source>settings.toml is not UTF-8 text. Save it as UTF-8.</source>
      <translation>settings.toml 不是 UTF-8 文本。请另存为 UTF-8。</translation>
    </message>
    <message>
      <source>settings.toml: memory_folder cannot be {folder}.</source>
      <translation>settings.toml：memory_folder 不能是 {folder}。</translation>
    </message>
    <message>
      <source>settings.toml: remove the heading [{key}]; settings are flat.</source>
      <translation>settings.toml: 请删除标题 [{key}]，设置不分层。</translation>
    </message>
    <message>
      <source>settings.toml: write {key} as a list, such as ["A", "B"].</source>
      <translation>settings.toml: 请把 {key} 写成列表，例如 ["A", "B"]。</translation>
    </message>
    <message>
      <source>settings.toml: write {key} in single quotes, for its backslashes.</source>
      <translation>settings.toml: {key} 含有反斜杠，请用单引号。</translation>
    </message>
    <message>
      <source>settings.toml: {key} has a bad value ({reason}).</source>
      <translation>settings.toml: {key} 的值无效（{reason}）。</translation>
    </message>
    <message>
      <source>settings.toml: {key} is no setting. Did you mean {meant}?</source>
      <translation>settings.toml: 没有 {key} 这项设置。是否想写 {meant}？</translation>
    </message>
    <message>
      <source>settings.toml: {key} must be an absolute path.</source>
      <translation>settings.toml: {key} 必须是绝对路径。</translation>
    </message>
    <message>
      <source>settings.toml: {key} names {folder}, which is no folder as seen from the vault.</source>
      <translation>settings.toml: {key} 中的 {folder} 不是笔记库内的文件夹。</translation>
    </message>
    <message>
      <source>settings.toml: {reason}. Text needs straight quotes, and single ones if it holds a backslash.</source>
      <translation>settings.toml: {reason}。文本须用半角引号，含反斜杠时用单引号。</translation>
    </message>
    <message>
      <source>since must be a day, a time or a span, such as 2026-03-04, 14:30, today or 2h.</source>
      <translation>since 必须是日期、时间或时长，例如 2026-03-04、14:30、today 或 2h。</translation>
    </message>
    <message>
      <source>source and target are the same card.</source>
      <translation>两端是同一张卡片。</translation>
    </message>
    <message>
      <source>start_time is after end_time.</source>
      <translation>start_time 晚于 end_time。</translation>
    </message>
    <message>
      <source>status is superseded, but superseded_by is missing</source>
      <translation>status 为 superseded，但缺少 superseded_by</translation>
    </message>
    <message>
      <source>summary has {length} characters, over {limit}</source>
      <translation>summary 有 {length} 个字符，超过 {limit}</translation>
    </message>
    <message>
      <source>text is empty.</source>
      <translation>文字为空。</translation>
    </message>
    <message>
      <source>the MCP memory server</source>
      <translation>MCP 记忆服务器</translation>
    </message>
    <message>
      <source>the link [[{target}]] leads nowhere</source>
      <translation>链接 [[{target}]] 没有目标</translation>
    </message>
    <message>
      <source>the title “{title}” is taken</source>
      <translation>标题“{title}”已被占用</translation>
    </message>
    <message>
      <source>title and path name different cards. Give only one of them.</source>
      <translation>title 和 path 指向不同的卡片。请只给出其中一个。</translation>
    </message>
    <message>
      <source>title and type belong to op new.</source>
      <translation>title 和 type 只用于 new 操作。</translation>
    </message>
    <message>
      <source>title must not hold any of \ / : * ? " &lt; &gt; |.</source>
      <translation>标题不能包含 \ / : * ? " &lt; &gt; | 中的任何字符。</translation>
    </message>
    <message>
      <source>type must be the plain name of a template.</source>
      <translation>type 必须是模板的名称。</translation>
    </message>
    <message>
      <source>used {when}</source>
      <translation>{when}用过</translation>
    </message>
    <message>
      <source>with a tool's result</source>
      <translation>随工具结果</translation>
    </message>
    <message>
      <source>you</source>
      <translation>你</translation>
    </message>
    <message>
      <source>{agent} asks to change “{title}”</source>
      <translation>{agent} 请求修改“{title}”</translation>
    </message>
    <message>
      <source>{agent} asks to copy an image into “{title}”</source>
      <translation>{agent} 请求把一张图片复制到“{title}”</translation>
    </message>
    <message>
      <source>{agent} asks to delete “{title}”</source>
      <translation>{agent} 请求删除“{title}”</translation>
    </message>
    <message>
      <source>{agent} asks to erase “{title}” for good</source>
      <translation>{agent} 请求永久抹除“{title}”</translation>
    </message>
    <message>
      <source>{agent} asks to see your credentials</source>
      <translation>{agent} 请求查看你的凭据</translation>
    </message>
    <message>
      <source>{agent} asks to use the memory of a project</source>
      <translation>{agent} 请求使用某个项目的记忆</translation>
    </message>
    <message>
      <source>{agent} wrote here in the conversation {title}</source>
      <translation>{agent} 在这次对话中写入：{title}</translation>
    </message>
    <message>
      <source>{agent}, {time}</source>
      <translation>{agent}，{time}</translation>
    </message>
    <message>
      <source>{card} causes this card.</source>
      <translation>{card} 导致这张卡片。</translation>
    </message>
    <message>
      <source>{card} explains this card.</source>
      <translation>{card} 解释了这张卡片。</translation>
    </message>
    <message>
      <source>{card} is part of this card.</source>
      <translation>{card} 属于这张卡片。</translation>
    </message>
    <message>
      <source>{card} mentions this card.</source>
      <translation>{card} 提到了这张卡片。</translation>
    </message>
    <message>
      <source>{count} added to</source>
      <translation>{count} 张追加内容</translation>
    </message>
    <message>
      <source>{count} already in the vault</source>
      <translation>{count} 条已在笔记库中</translation>
    </message>
    <message>
      <source>{count} call refused</source>
      <translation>{count} 次调用被拒绝</translation>
    </message>
    <message>
      <source>{count} calls refused</source>
      <translation>{count} 次调用被拒绝</translation>
    </message>
    <message>
      <source>{count} card</source>
      <translation>{count} 张卡片</translation>
    </message>
    <message>
      <source>{count} cards</source>
      <translation>{count} 张卡片</translation>
    </message>
    <message>
      <source>{count} cards selected</source>
      <translation>已选择 {count} 张卡片</translation>
    </message>
    <message>
      <source>{count} change</source>
      <translation>{count} 项更改</translation>
    </message>
    <message>
      <source>{count} change to review</source>
      <translation>{count} 项更改待审阅</translation>
    </message>
    <message>
      <source>{count} changes</source>
      <translation>{count} 项更改</translation>
    </message>
    <message>
      <source>{count} changes to review</source>
      <translation>{count} 项更改待审阅</translation>
    </message>
    <message>
      <source>{count} character</source>
      <translation>{count} 个字符</translation>
    </message>
    <message>
      <source>{count} characters</source>
      <translation>{count} 个字符</translation>
    </message>
    <message>
      <source>{count} commit to pull</source>
      <translation>{count} 个提交待拉取</translation>
    </message>
    <message>
      <source>{count} commit to push</source>
      <translation>{count} 个提交待推送</translation>
    </message>
    <message>
      <source>{count} commits to pull</source>
      <translation>{count} 个提交待拉取</translation>
    </message>
    <message>
      <source>{count} commits to push</source>
      <translation>{count} 个提交待推送</translation>
    </message>
    <message>
      <source>{count} conversations selected</source>
      <translation>已选 {count} 段对话</translation>
    </message>
    <message>
      <source>{count} day ago</source>
      <translation>{count} 天前</translation>
    </message>
    <message>
      <source>{count} days ago</source>
      <translation>{count} 天前</translation>
    </message>
    <message>
      <source>{count} exchange</source>
      <translation>{count} 轮</translation>
    </message>
    <message>
      <source>{count} exchanges</source>
      <translation>{count} 轮</translation>
    </message>
    <message>
      <source>{count} file seems to hold a secret. It stays on this computer unless you tick the box below.</source>
      <translation>{count} 个文件似乎含有机密。除非勾选下方选项，否则它会留在本机。</translation>
    </message>
    <message>
      <source>{count} file would be pushed now.</source>
      <translation>现在将推送 {count} 个文件。</translation>
    </message>
    <message>
      <source>{count} files</source>
      <translation>{count} 个文件</translation>
    </message>
    <message>
      <source>{count} files seem to hold secrets. They stay on this computer unless you tick the box below.</source>
      <translation>{count} 个文件似乎含有机密。除非勾选下方选项，否则它们会留在本机。</translation>
    </message>
    <message>
      <source>{count} files would be pushed now.</source>
      <translation>现在将推送 {count} 个文件。</translation>
    </message>
    <message>
      <source>{count} findings selected</source>
      <translation>已选 {count} 个问题</translation>
    </message>
    <message>
      <source>{count} h ago</source>
      <translation>{count} 小时前</translation>
    </message>
    <message>
      <source>{count} image</source>
      <translation>{count} 张图片</translation>
    </message>
    <message>
      <source>{count} image stays in the vault unused: {names}</source>
      <translation>{count} 张图片将留在笔记库中且不再被使用：{names}</translation>
    </message>
    <message>
      <source>{count} images</source>
      <translation>{count} 张图片</translation>
    </message>
    <message>
      <source>{count} images stay in the vault unused: {names}</source>
      <translation>{count} 张图片将留在笔记库中且不再被使用：{names}</translation>
    </message>
    <message>
      <source>{count} kept</source>
      <translation>已保存 {count} 段</translation>
    </message>
    <message>
      <source>{count} link will lead nowhere.</source>
      <translation>{count} 个链接将失效。</translation>
    </message>
    <message>
      <source>{count} link will lead to another card of that name.</source>
      <translation>{count} 个链接将指向另一张同名卡片。</translation>
    </message>
    <message>
      <source>{count} links will lead nowhere.</source>
      <translation>{count} 个链接将失效。</translation>
    </message>
    <message>
      <source>{count} links will lead to another card of that name.</source>
      <translation>{count} 个链接将指向另一张同名卡片。</translation>
    </message>
    <message>
      <source>{count} min ago</source>
      <translation>{count} 分钟前</translation>
    </message>
    <message>
      <source>{count} more line</source>
      <translation>还有 {count} 行</translation>
    </message>
    <message>
      <source>{count} more lines</source>
      <translation>还有 {count} 行</translation>
    </message>
    <message>
      <source>{count} more notes have such faults.</source>
      <translation>还有 {count} 篇笔记存在此类问题。</translation>
    </message>
    <message>
      <source>{count} more notes match, but a step has room for three within the budget.</source>
      <translation>还有 {count} 篇笔记匹配，但预算内每一步最多容纳三篇。</translation>
    </message>
    <message>
      <source>{count} more titles were not read. Ask for fewer.</source>
      <translation>另有 {count} 个标题未读取。请一次少读几个。</translation>
    </message>
    <message>
      <source>{count} new card</source>
      <translation>{count} 张新卡片</translation>
    </message>
    <message>
      <source>{count} new cards</source>
      <translation>{count} 张新卡片</translation>
    </message>
    <message>
      <source>{count} note was changed on both sides. Both versions are kept: see the Inbox.</source>
      <translation>{count} 篇笔记在两边都被修改过。两个版本都已保留，请查看收件箱。</translation>
    </message>
    <message>
      <source>{count} notes share the keyword “{keyword}”, which brings up three at most.</source>
      <translation>{count} 篇笔记共用关键词“{keyword}”，而它最多带出三篇。</translation>
    </message>
    <message>
      <source>{count} notes were changed on both sides. Both versions are kept: see the Inbox.</source>
      <translation>{count} 篇笔记在两边都被修改过。两个版本都已保留，请查看收件箱。</translation>
    </message>
    <message>
      <source>{count} skipped</source>
      <translation>跳过 {count} 条</translation>
    </message>
    <message>
      <source>{count} sync conflict</source>
      <translation>{count} 个同步冲突</translation>
    </message>
    <message>
      <source>{count} sync conflicts</source>
      <translation>{count} 个同步冲突</translation>
    </message>
    <message>
      <source>{count} thing needs you</source>
      <translation>{count} 件事需要你处理</translation>
    </message>
    <message>
      <source>{count} things need you</source>
      <translation>{count} 件事需要你处理</translation>
    </message>
    <message>
      <source>{field} holds a secret ({kind}). Leave the value out, and note where it is kept.</source>
      <translation>{field} 含有机密（{kind}）。请去掉其值，只记下保存位置。</translation>
    </message>
    <message>
      <source>{field} holds the mask that stands for a hidden secret. Change the text around it with mode str.</source>
      <translation>{field} 含有代表已隐藏机密的掩码。请用 str 模式修改其周围的文字。</translation>
    </message>
    <message>
      <source>{file} of {model} was damaged on its way.</source>
      <translation>{model} 的 {file} 在传输中损坏。</translation>
    </message>
    <message>
      <source>{folder} holds no cards.</source>
      <translation>{folder} 不存放卡片。</translation>
    </message>
    <message>
      <source>{folder} is left out until you allow the project {root} in Cardkeep, or add it to trusted_projects.</source>
      <translation>在 Cardkeep 中允许项目 {root} 或将其加入 trusted_projects 之前，不会使用 {folder}。</translation>
    </message>
    <message>
      <source>{folder} may hold the notes of {origin}, so it is guarded in the same way until you answer in the Inbox.</source>
      <translation>{folder} 中可能有 {origin} 的笔记，因此在你到收件箱中答复之前，它受到同样的保护。</translation>
    </message>
    <message>
      <source>{keys} has changed in {path} since the agent asked. Decline the request.</source>
      <translation>智能体提出请求后，{path} 中的 {keys} 已被修改。请拒绝这个请求。</translation>
    </message>
    <message>
      <source>{key} cannot be {value}</source>
      <translation>{key} 不能为 {value}</translation>
    </message>
    <message>
      <source>{key} is missing or empty</source>
      <translation>{key} 缺失或为空</translation>
    </message>
    <message>
      <source>{key} names {folder}, but the vault has no such folder.</source>
      <translation>{key} 中列有 {folder}，但笔记库中没有该文件夹。</translation>
    </message>
    <message>
      <source>{length} characters</source>
      <translation>{length} 个字符</translation>
    </message>
    <message>
      <source>{length} characters is over the soft limit of {limit}. Consider splitting the card.</source>
      <translation>{length} 个字符已超过软上限 {limit}。建议拆分卡片。</translation>
    </message>
    <message>
      <source>{limit} requests already wait for you.</source>
      <translation>已有 {limit} 个请求在等你处理。</translation>
    </message>
    <message>
      <source>{name} could not be opened. Is it installed?</source>
      <translation>无法打开 {name}。是否已安装？</translation>
    </message>
    <message>
      <source>{name} fits several cards: {paths}. Give the path of one.</source>
      <translation>{name} 对应多张卡片：{paths}。请给出其中一张的路径。</translation>
    </message>
    <message>
      <source>{name} fits several sections: {paths}. Name one as Parent#Child, or use mode str.</source>
      <translation>{name} 对应多个小节：{paths}。请用 Parent#Child 的形式指明一个，或使用 str 模式。</translation>
    </message>
    <message>
      <source>{name} has over {limit} characters.</source>
      <translation>{name} 超过 {limit} 个字符。</translation>
    </message>
    <message>
      <source>{name} is empty.</source>
      <translation>{name} 不能为空。</translation>
    </message>
    <message>
      <source>{name} is over the limit of {limit} KiB.</source>
      <translation>{name} 超过 {limit} KiB 的上限。</translation>
    </message>
    <message>
      <source>{name} must be a real day, written YYYY-MM-DD.</source>
      <translation>{name} 必须是真实日期，格式为 YYYY-MM-DD。</translation>
    </message>
    <message>
      <source>{name} must be one of: {choices}.</source>
      <translation>{name} 必须是以下之一：{choices}。</translation>
    </message>
    <message>
      <source>{name} stands for inline data, which cannot be copied. Embed its note instead.</source>
      <translation>{name} 代表内嵌数据，无法复制。请改为嵌入它所在的笔记。</translation>
    </message>
    <message>
      <source>{name}: {new} (now {old})</source>
      <translation>{name}：{new}（当前为 {old}）</translation>
    </message>
    <message>
      <source>{notes} notes and {folders} folders of {source} are not listed, as they are over the budget (max_context_bytes).</source>
      <translation>{source} 中有 {notes} 篇笔记和 {folders} 个文件夹因超出预算（max_context_bytes）而未列出。</translation>
    </message>
    <message>
      <source>{number} of {total}</source>
      <translation>{number} / {total}</translation>
    </message>
    <message>
      <source>{path} adds {size} bytes to every conversation. Consider splitting it.</source>
      <translation>{path} 会给每次对话增加 {size} 字节。建议拆分。</translation>
    </message>
    <message>
      <source>{path} already exists.</source>
      <translation>{path} 已存在。</translation>
    </message>
    <message>
      <source>{path} already has that title.</source>
      <translation>{path} 已使用该标题。</translation>
    </message>
    <message>
      <source>{path} belongs to the project {project}, so it cannot be replaced from here.</source>
      <translation>{path} 属于项目 {project}，不能在这里取代它。</translation>
    </message>
    <message>
      <source>{path} belongs to the project {project}. Save under a title, or name that project.</source>
      <translation>{path} 属于项目 {project}。请用标题保存，或指明该项目。</translation>
    </message>
    <message>
      <source>{path} cannot be used: {reason}.</source>
      <translation>无法使用 {path}：{reason}。</translation>
    </message>
    <message>
      <source>{path} counts as archived: it expired after {day}, and today is {today}.</source>
      <translation>{path} 视为已归档：它的有效期到 {day} 为止，而今天是 {today}。</translation>
    </message>
    <message>
      <source>{path} gives agents their orders, so only the user changes it.</source>
      <translation>{path} 是给智能体的指令，只有用户可以修改。</translation>
    </message>
    <message>
      <source>{path} had replaced {old}, and stays current. Replace it if it is no longer true.</source>
      <translation>{path} 曾取代 {old}，目前仍然有效。如果它已不再成立，请把它也取代掉。</translation>
    </message>
    <message>
      <source>{path} has a conflict copy, {copy}. Only the user can settle it.</source>
      <translation>{path} 有一个冲突副本 {copy}。只有用户能处理这个冲突。</translation>
    </message>
    <message>
      <source>{path} has changed in the meantime.</source>
      <translation>{path} 在此期间已被修改。</translation>
    </message>
    <message>
      <source>{path} has changed in the same place since, so change {id} cannot be undone. Undo the later change too, or restore the note as it was before this one.</source>
      <translation>{path} 的同一处后来又被修改过，因此无法撤销修改 {id}。请连同后来的修改一起撤销，或把笔记恢复到这次修改之前的样子。</translation>
    </message>
    <message>
      <source>{path} has changed since that version.</source>
      <translation>{path} 在该版本之后已被修改。</translation>
    </message>
    <message>
      <source>{path} has changed since, so change {id} cannot be undone.</source>
      <translation>{path} 此后已被修改，无法撤销修改 {id}。</translation>
    </message>
    <message>
      <source>{path} has defaultopen, which works only at the top of a memory folder.</source>
      <translation>{path} 设置了 defaultopen，但它只在记忆文件夹顶层有效。</translation>
    </message>
    <message>
      <source>{path} has just changed. Try again.</source>
      <translation>{path} 刚刚被修改。请重试。</translation>
    </message>
    <message>
      <source>{path} has no usable title.</source>
      <translation>{path} 没有可用的标题。</translation>
    </message>
    <message>
      <source>{path} holds deleted cards.</source>
      <translation>{path} 存放的是已删除的卡片。</translation>
    </message>
    <message>
      <source>{path} holds no Markdown files. For the MCP memory server, give its .jsonl file.</source>
      <translation>{path} 中没有 Markdown 文件。如果是 MCP memory 服务器，请给出其 .jsonl 文件。</translation>
    </message>
    <message>
      <source>{path} holds programs' packages, so it is left out.</source>
      <translation>{path} 存放程序的软件包，已跳过。</translation>
    </message>
    <message>
      <source>{path} holds the lines of both texts. Remove those that you do not want.</source>
      <translation>{path} 现在含有两份文本的所有行。请删去不需要的行。</translation>
    </message>
    <message>
      <source>{path} is a dot file or in a dot folder.</source>
      <translation>{path} 是点文件或位于点文件夹中。</translation>
    </message>
    <message>
      <source>{path} is a link to another place, so it is left out.</source>
      <translation>{path} 是指向别处的链接，已跳过。</translation>
    </message>
    <message>
      <source>{path} is a link, which is not followed.</source>
      <translation>{path} 是链接，不会跟随。</translation>
    </message>
    <message>
      <source>{path} is a sync conflict copy of {original}. Compare the two and delete one.</source>
      <translation>{path} 是 {original} 的同步冲突副本。请比较两者并删除其一。</translation>
    </message>
    <message>
      <source>{path} is among programs' packages, where no card goes.</source>
      <translation>{path} 位于程序的软件包之中，不能存放卡片。</translation>
    </message>
    <message>
      <source>{path} is archived, so it comes last in searches. Change its status if it is current.</source>
      <translation>{path} 已归档，搜索时排在最后。如果它仍然有效，请修改其状态。</translation>
    </message>
    <message>
      <source>{path} is being changed.</source>
      <translation>{path} 正在被修改。</translation>
    </message>
    <message>
      <source>{path} is being imported. Try again in a minute.</source>
      <translation>{path} 正在导入，请一分钟后再试。</translation>
    </message>
    <message>
      <source>{path} is closed to agents: old secrets may sit in it.</source>
      <translation>{path} 不对智能体开放：其中可能留有旧的机密。</translation>
    </message>
    <message>
      <source>{path} is damaged. Restore it from a backup, or delete it to go on without it.</source>
      <translation>{path} 已损坏。请从备份恢复，或删除它后继续。</translation>
    </message>
    <message>
      <source>{path} is empty.</source>
      <translation>{path} 是空的。</translation>
    </message>
    <message>
      <source>{path} is given to every conversation, so only the user changes it.</source>
      <translation>{path} 会提供给每次对话，因此只有用户能修改。</translation>
    </message>
    <message>
      <source>{path} is gone, or cannot be told under another name.</source>
      <translation>{path} 已不存在，或改名后无法辨认。</translation>
    </message>
    <message>
      <source>{path} is in a folder that agents cannot use.</source>
      <translation>{path} 位于智能体无法使用的文件夹中。</translation>
    </message>
    <message>
      <source>{path} is in a folder that agents may not change.</source>
      <translation>{path} 位于智能体不能修改的文件夹中。</translation>
    </message>
    <message>
      <source>{path} is in the trash. The user can restore it.</source>
      <translation>{path} 在回收站中。用户可以恢复它。</translation>
    </message>
    <message>
      <source>{path} is larger than the limit of {limit} MiB.</source>
      <translation>{path} 超过 {limit} MiB 的上限。</translation>
    </message>
    <message>
      <source>{path} is left as it is, because it cannot be parsed ({reason}). Mend it first.</source>
      <translation>{path} 无法解析（{reason}），未作改动。请先修复。</translation>
    </message>
    <message>
      <source>{path} is left out: its name has a control character.</source>
      <translation>{path} 的名称含有控制字符，已略过。</translation>
    </message>
    <message>
      <source>{path} is marked deleted. Restore it, or choose another title.</source>
      <translation>{path} 已标记为删除。请恢复它，或换一个标题。</translation>
    </message>
    <message>
      <source>{path} is marked read-only.</source>
      <translation>{path} 被标记为只读。</translation>
    </message>
    <message>
      <source>{path} is no card, so only the user changes it.</source>
      <translation>{path} 不是卡片，只有用户能修改。</translation>
    </message>
    <message>
      <source>{path} is no longer the text that the agent saw. Decline the request.</source>
      <translation>{path} 已不再是智能体当时看到的内容。请拒绝这个请求。</translation>
    </message>
    <message>
      <source>{path} is not UTF-8 text.</source>
      <translation>{path} 不是 UTF-8 文本。</translation>
    </message>
    <message>
      <source>{path} is not UTF-8 text. Save it as UTF-8 to make it searchable.</source>
      <translation>{path} 不是 UTF-8 文本。另存为 UTF-8 后才能搜索。</translation>
    </message>
    <message>
      <source>{path} is not UTF-8 text. Save it as UTF-8.</source>
      <translation>{path} 不是 UTF-8 文本。请另存为 UTF-8。</translation>
    </message>
    <message>
      <source>{path} is not a file of the MCP memory server, which has one JSON entity or relation on each line. {reason}</source>
      <translation>{path} 不是 MCP memory 服务器的文件（每行应为一个 JSON 实体或关系）。{reason}</translation>
    </message>
    <message>
      <source>{path} is not empty. Choose a new folder.</source>
      <translation>{path} 不是空文件夹。请选择一个新文件夹。</translation>
    </message>
    <message>
      <source>{path} is not expanded, as it is over the budget. Shorten it, or raise max_context_bytes.</source>
      <translation>{path} 超出预算，未展开。请将其缩短，或调高 max_context_bytes。</translation>
    </message>
    <message>
      <source>{path} is not in the trash.</source>
      <translation>{path} 不在回收站中。</translation>
    </message>
    <message>
      <source>{path} is not in this vault.</source>
      <translation>{path} 不在此笔记库中。</translation>
    </message>
    <message>
      <source>{path} is only in the cloud. Download it, and keep it here.</source>
      <translation>{path} 仅存于云端。请下载它，并保留在本机。</translation>
    </message>
    <message>
      <source>{path} is outside the vault.</source>
      <translation>{path} 在笔记库之外。</translation>
    </message>
    <message>
      <source>{path} is over the limit of {limit} MiB for a note, so Cardkeep cannot open, change or delete it. Split or delete it with another program.</source>
      <translation>{path} 超过单篇笔记 {limit} MiB 的上限，Cardkeep 无法打开、修改或删除它。请用其他程序拆分或删除。</translation>
    </message>
    <message>
      <source>{path} is over the limit of {limit} MiB for a note. Split it.</source>
      <translation>{path} 超过单篇笔记 {limit} MiB 的上限。请拆分。</translation>
    </message>
    <message>
      <source>{path} is part of the vault already.</source>
      <translation>{path} 已是笔记库的一部分。</translation>
    </message>
    <message>
      <source>{path} is read-only.</source>
      <translation>{path} 是只读的。</translation>
    </message>
    <message>
      <source>{path} is superseded, so searches give its successor. A save to it makes it current again.</source>
      <translation>{path} 已被取代，搜索会给出取代它的卡片。向它保存内容会使它重新生效。</translation>
    </message>
    <message>
      <source>{path} leads through a link or out of the vault.</source>
      <translation>{path} 经过符号链接或指向笔记库之外。</translation>
    </message>
    <message>
      <source>{path} links to {target}, which is no note or image and is not copied.</source>
      <translation>{path} 链接到 {target}，它不是笔记或图片，未被复制。</translation>
    </message>
    <message>
      <source>{path} must pass through git's filter {name}, which is not set up in this clone. Set it up, as git-crypt unlock or git lfs install does.</source>
      <translation>{path} 必须经过 git 过滤器 {name}，但这个克隆尚未设置它。请先设置，例如运行 git-crypt unlock 或 git lfs install。</translation>
    </message>
    <message>
      <source>{path} needs defaultopen: true, without quotes.</source>
      <translation>{path} 需要写成 defaultopen: true，不加引号。</translation>
    </message>
    <message>
      <source>{path} seems to hold a secret: {found}.</source>
      <translation>{path} 似乎含有机密：{found}。</translation>
    </message>
    <message>
      <source>{path} starts with a block between --- lines that holds no properties. Add a blank line above it if it is ordinary text.</source>
      <translation>{path} 开头两条 --- 之间的内容不是属性。如果是普通文字，请在其上方加一个空行。</translation>
    </message>
    <message>
      <source>{path} stays, with what was written there later.</source>
      <translation>{path} 已保留，其中是后来写入的内容。</translation>
    </message>
    <message>
      <source>{path} was changed on two machines, and its name is too long for a conflict copy that stays encrypted. Give it a shorter name.</source>
      <translation>{path} 在两台机器上都被修改过，而它的文件名太长，无法生成保持加密的冲突副本。请给它换一个短一些的名字。</translation>
    </message>
    <message>
      <source>{path} was written by a newer Cardkeep. Please upgrade.</source>
      <translation>{path} 由更新版本的 Cardkeep 写入，请升级。</translation>
    </message>
    <message>
      <source>{path}, line 1: the properties are never closed. Add a --- line after them.</source>
      <translation>{path} 第 1 行：属性没有结束。请在其后加一行 ---。</translation>
    </message>
    <message>
      <source>{path}, line {line} cannot be imported: {reason}</source>
      <translation>{path} 第 {line} 行无法导入：{reason}</translation>
    </message>
    <message>
      <source>{path}, line {line} holds a secret ({kind}). Take it out and import again.</source>
      <translation>{path} 第 {line} 行含有机密（{kind}）。请删除后重新导入。</translation>
    </message>
    <message>
      <source>{path}, line {line} is neither an entity (name, entityType, a list of observations) nor a relation (from, to, relationType).</source>
      <translation>{path} 第 {line} 行既不是实体（name、entityType、observations 列表），也不是关系（from、to、relationType）。</translation>
    </message>
    <message>
      <source>{path}, line {line} is not UTF-8 text.</source>
      <translation>{path} 第 {line} 行不是 UTF-8 文本。</translation>
    </message>
    <message>
      <source>{path}, line {line} is not valid JSON.</source>
      <translation>{path} 第 {line} 行不是有效的 JSON。</translation>
    </message>
    <message>
      <source>{path}, line {line}: a property's name must end in an ASCII colon and a space.</source>
      <translation>{path} 第 {line} 行：属性名后必须是半角冒号和一个空格。</translation>
    </message>
    <message>
      <source>{path}, line {line}: the entity is over the limits of a note.</source>
      <translation>{path} 第 {line} 行：该实体超出笔记的上限。</translation>
    </message>
    <message>
      <source>{path}, line {line}: the properties are indented with a tab. Replace it with spaces.</source>
      <translation>{path} 第 {line} 行：属性用了制表符缩进。请改用空格。</translation>
    </message>
    <message>
      <source>{path}, line {line}: the properties are nested over the limit of {limit} levels.</source>
      <translation>{path} 第 {line} 行：属性嵌套超过 {limit} 层的上限。</translation>
    </message>
    <message>
      <source>{path}, line {line}: the properties are not valid YAML. Write each as name: value, and quote a value that holds a colon or starts with a symbol.</source>
      <translation>{path} 第 {line} 行：属性不是有效的 YAML。请写成“名称: 值”，值中含冒号或以符号开头时要加引号。</translation>
    </message>
    <message>
      <source>{path}, line {line}: the properties hold an invisible control character. Retype the line.</source>
      <translation>{path} 第 {line} 行：属性中含有不可见的控制字符。请重新输入该行。</translation>
    </message>
    <message>
      <source>{path}, line {line}: the property {key} appears twice. Keep one.</source>
      <translation>{path} 第 {line} 行：属性 {key} 出现了两次。请只保留一个。</translation>
    </message>
    <message>
      <source>{path}, line {line}: the relation starts at an entity that is missing or skipped.</source>
      <translation>{path} 第 {line} 行：关系的起点实体不存在或已被跳过。</translation>
    </message>
    <message>
      <source>{path}: the image {image} is outside the source, and is copied only if import_images is always.</source>
      <translation>{path}：图片 {image} 在来源之外，仅当 import_images 为 always 时才会复制。</translation>
    </message>
    <message>
      <source>{path}: the image {image} was not found.</source>
      <translation>{path}：未找到图片 {image}。</translation>
    </message>
    <message>
      <source>{path}: the properties are over the limit of {limit} KiB. Move text to the body.</source>
      <translation>{path}：属性超过 {limit} KiB 的上限。请把文字移到正文。</translation>
    </message>
    <message>
      <source>{path}: the properties are written in a form that cannot be changed safely, such as JSON or YAML anchors. Rewrite them as plain name: value lines.</source>
      <translation>{path}：属性的写法（如 JSON 或 YAML 锚点）无法安全修改。请改写成普通的“名称: 值”行。</translation>
    </message>
    <message>
      <source>{path}: {reason}.</source>
      <translation>{path}：{reason}。</translation>
    </message>
    <message>
      <source>{plugin} and Cardkeep both offer {names}. DSH keeps one of each name, so some calls would pass Cardkeep by. Switch {plugin} off in DSH's plugin settings, or remove it.</source>
      <translation>{plugin} 和 Cardkeep 都提供 {names}。DSH 对同名工具只保留一个，部分调用会绕过 Cardkeep。请在 DSH 的插件设置中关闭或移除 {plugin}。</translation>
    </message>
    <message>
      <source>{reason}.</source>
      <translation>{reason}。</translation>
    </message>
    <message>
      <source>{size} of {budget} bytes</source>
      <translation>{size} / {budget} 字节</translation>
    </message>
    <message>
      <source>“My car” then finds the card about your Tesla, and “coffee” finds 咖啡. A small model runs on this computer, and no note is sent anywhere.</source>
      <translation>开启后，搜“我的车”能找到关于特斯拉的卡片，搜“咖啡”能找到 coffee。小模型在这台电脑上运行，不会向外发送任何笔记。</translation>
    </message>
    <message>
      <source>“{folder}” above it is set to {level}.</source>
      <translation>上级文件夹“{folder}”已设为“{level}”。</translation>
    </message>
    <message>
      <source>“{title}” is back, as another machine edited it. Delete it again?</source>
      <translation>另一台电脑编辑过“{title}”，所以它又回来了。要再次删除吗？</translation>
    </message>
    <message>
      <source>“{title}” is marked as replaced. History can undo it.</source>
      <translation>“{title}”已标记为被取代。可在“历史”中撤销。</translation>
    </message>
    <message>
      <source>“{title}” was changed on two devices</source>
      <translation>“{title}”在两台设备上都被修改过</translation>
    </message>
    <message>
      <source>… Copy gives all of it.</source>
      <translation>… 点“复制”可获得全部内容。</translation>
    </message>
  </context>
</TS>
