<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Cardkeep</name>
    <message>
      <source>&amp;Card</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Edit</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;File</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Help</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;View</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A commit that is not pushed yet holds a credential note ({path}). Take it out, push it yourself, or set sync_credentials to yes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A folder that I already have</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A git command took too long and was stopped.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A git {work} is unfinished in this repository. Finish or abort it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A new vault</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A query has at most {limit} characters.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>API key</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>About Cardkeep</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>About me</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Active</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Activity</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Added an image</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Address</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Add…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Agents can still read and search.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Agents cannot make a card longer. You can.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Agents read these and never change them.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Agents that use HTTP stop working until you give them the new one.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Agents will see it masked, but the file holds it in plain text, and so will any copy or sync of the vault. Notes in a folder named credentials are guarded better.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Agents' writes are paused</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Aliases</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>All cards</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>All findings</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Allow</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Allowing gives the notes in this project's .memory folders to agents that work there, from now on. They can instruct an agent, so allow only what you trust.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Allowing opens all credential notes to this agent for {minutes} minutes. What it reads is sent to its model.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Always</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>An indexed vault has domains and generated index files.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Another Cardkeep is syncing this repository.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Another editor</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Another git command ran during the sync.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Another note is at {path} now. Rename that one first.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Application</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Approvals</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Approved</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Archived</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Ask before deleting</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Ask me</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>At most {limit} images are copied at once.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Back</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Backlinks</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Best match</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Both changed the same lines in {count} place. Both versions are there, yours first, from line {lines}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Both changed the same lines in {count} places. Both versions are there, yours first, from lines {lines}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Both this machine and the remote have changed {path}, which Cardkeep does not manage. Commit and merge it with git.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Bring this text back</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Built with Qt, under the LGPL.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Bytes for the prompt and the index together.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cancel</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Card</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cardkeep adds itself to the agent's settings, and keeps a backup of them.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cardkeep carries on by itself once that is put right.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cardkeep is already running. Stop it first.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cardkeep is stopping.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cardkeep keeps what agents remember as Markdown cards in a folder of yours.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cardkeep met an error that it did not expect ({name}). Your notes are safe. The log in {folder} says where it happened.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cardkeep stopped during the sync. The next one completes it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cards</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cards by kind</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cards that link here</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cards to link to</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Changes</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Characters in the reply to one search.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Characters shown of each result.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Check the merged text</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Checking…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Choose a file</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Choose a folder</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Choose a folder or name a new one. Leave it empty for the top of the vault.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Choose a folder, or type its whole path.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Choose a vault…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Choose one from the list, or search.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Choose the other card from the list.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Choose…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Close</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Close window</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Commit, pull and push with the vault's own remote.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Compare</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Compare…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Comparing cards: {count} to go</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Conflict copies</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Connect</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Connect an agent</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Connected. Restart it to begin.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Context</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Context size</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Copied.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Copy</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Copy outside images</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Copy the settings for another MCP client</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Create</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Create the linked card</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Created</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Created the folder {folder}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Credentials belong in a folder named credentials.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Credentials need the user's consent, and the user will decide in Cardkeep. Do not call again until they say so.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Credentials need the user's consent.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cut</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Dark</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Days of history</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Dead links</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Decide later</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Delete {count} cards?</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Delete “{title}”?</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Delete…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Detect</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Disconnect</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Dismiss</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Draft</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Duplicates</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Edited</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Embedding failed: {reason}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Erase for good</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Erase for good instead of moving to the trash</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Erased</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Erased.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Erasing also removes every earlier version. It cannot be undone.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Erasing for good always needs you.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Everything</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Everything is saved.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Fill in what is missing</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Finish</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Fixed</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Fixed. Activity can undo it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Folder</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Folders</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Folders and tags</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Folders go at most {limit} levels deep.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Folders that start with _ or . hold no cards.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Follow the system</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>For agents that speak MCP over HTTP.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>For agents, these do not exist.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>For credential notes that git already tracks. None is ever added.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>For images that a card embeds from outside the vault.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Git does not know who you are. Set its user.name and user.email.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Git has an unresolved conflict in {path}. Resolve it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Git is locked by {lock}. If no git is running, delete it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Git is not installed, or not on the PATH.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Give a path inside the vault, such as work/Name.md.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Give the card's title or path.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Give this card to every conversation</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Given to every conversation. If empty, user.md in the vault.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Guard secrets</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Hand edit rescued</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Hard limit</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Health</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Hidden folders</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>How long a change can be undone.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>How many an agent gets unless it asks for more.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>How often a sync runs.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Importance</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Imported</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>In the tray, so that agents always find it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Indexed</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Indexing failed. The log says where.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Indexing {done} of {due}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Installed</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>It wants to search them.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>It wants {path}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Keep left</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Keep mine</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Keep right</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Keywords</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Language</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Last changed</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Layout</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Layout rules</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Left empty, the vault's usual folder is used.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Light</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Light, dark, or as the system is.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Link</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Link by file name</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Link {count} card to another</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Link {count} cards to another</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Linked</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Links</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Links in these notes could not be updated: {paths}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Links that Obsidian cannot follow</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Links to it are updated.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Link…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Lists stop after {limit} items.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Long-term memory for AI agents, which you can see and control. MIT licence.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Memory folder</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Merge</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Merged text</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Mine, typed at {time}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Mode {mode} needs {name}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Mode {mode} takes no {name}. Did you mean mode {other}?</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Model</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>More actions</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Move</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Move to credentials</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Move to trash</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Move {count} card</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Move {count} cards</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Moved</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Moved to the trash.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Moved to trash</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Move…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Near-duplicates</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Never</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>New card</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>New cards by month</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>New card…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Newest</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Next</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No card is called {name} so far: indexing goes on.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No card is called {name}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No card is called {name}. Near titles: {titles}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No card is open</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No card links here.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No card matches. Try fewer or other words.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No cards yet. Write one, or ask an agent to remember something.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No link will break.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No links yet. Type [[ in the text, or choose Link in the Card menu.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No preview for this kind of image.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No request {id} is waiting. It lapses when its card changes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No vault is chosen. Pick one in Cardkeep's settings.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No vault is open</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>None</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Not found on this computer</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Not now</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Not set</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Nothing is waiting. Agents ask here before they delete a card, read credentials, copy an outside image or use a project's memory.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Nothing to change: give content or a property.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Nothing to mend here.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Nothing yet. What you and your agents do will be listed here.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Obsidian could not be started.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Obsidian vault “{name}”</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Of the window and the tray.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>On this computer only. 0 picks a free one.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>One line that says what the card holds</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>One machine has a file and another a folder at {path}. Rename it here.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Only the first {limit} files of a memory folder count.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Only the user changes {path}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Only the user decides whether {path} is a credential.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Only the user sets defaultopen.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Only the user starts a sync.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Only words were searched. The model for search by meaning is {percent}% downloaded; that goes on while Cardkeep runs.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Only words were searched. {reason}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Open Cardkeep</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Open card</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Open in Obsidian</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Open the log folder</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Optional</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Other names, separated by commas</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Others</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Oversized cards</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Pages</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Past this many characters, an agent is told to split the card.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Paste</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Pause agents' writes</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Point an agent to a card when its keywords come up.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Port</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Port {port} is taken, so Cardkeep uses {used}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Preview</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Project memory</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Prompt position</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Properties</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Properties as written</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Quick search</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Quick search…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Quit</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Read</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Read-only folders</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Reading the vault…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Reads and searches</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Ready for agents</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Rebuilt the index files</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Recent changes</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Redo</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Refuse passwords and keys from agents, and mask those in notes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Relation</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Remember unasked</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Reminders</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Remove</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Remove link</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Rename</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Rename card</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Renamed</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Rename…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Reply size</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Reset</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Reset the token?</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Reset…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Restore</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Restore the linked card</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Restored</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Restored.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Results</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Revert to saved</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Review…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Save</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Save anyway</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Save as copy</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Save it again</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Save or revert your changes first.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Saved</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Saved a copy</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Search</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Search by meaning</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Search by meaning covers {percent}% of the cards so far; the rest are added while Cardkeep runs.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Search by meaning is not installed. Run: pip install "cardkeep[semantic]", and restart Cardkeep.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Searched</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Seconds between syncs</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Secrets</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Select all</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Separated by commas</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Server</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Set aside</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Set domain to the folder</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Set up another vault…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Set updated to today</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Settings</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Show</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Snippet length</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Soft limit</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Something went wrong</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Sort</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Start at login</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Starting…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Status</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Step {number} of {count}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Summary</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Superseded</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Switch between text and preview</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Sync</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Sync hit an unexpected error. The log says where.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Sync needs git {version} or newer.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Sync tracked credentials</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Sync with git</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Tags</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Take theirs</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Tell agents to save what is worth keeping.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Template</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Text</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Text of the card</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>That edit would remove or uncover a secret that is masked. Change the text around it and its label with mode str.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>That is not a usable path.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>That is too long for a title or a path.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>That name does not work on every system. Use {path}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>That would be more than the {limit} notes of a vault.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>That would change the vault's layout, which only the user does.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>That would leave the card empty. To delete a card, forget it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The branch was switched during the sync.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The card already has that title.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The card has no such section. It has: {headings}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The card would have {length} characters, and the hard limit is {limit}. Keep the conclusion, and link to a document or another card for the rest.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The file name {path} is taken.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The folder of Markdown notes that holds the cards.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The git repository around the vault ignores the vault's folder.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The history has no change {id}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The history in {path} cannot be used: {reason}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The history in {path} is damaged. Stop Cardkeep and move that file aside: no card is lost, but earlier changes cannot be undone.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The history in {path} was written by a newer Cardkeep. Please upgrade.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The hub offers no model {model}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The image {path} is outside the vault and was not copied.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The image {path} is outside the vault. It is copied if the user allows it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The image {path} was not found.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The images come to more than {limit} MiB. Import one subfolder at a time.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The login to {url} was refused. Make git fetch work there without a prompt, with an SSH key or a credential helper ({reason}).</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The memory folder is hidden from agents.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The memory folder {path} is missing.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The model for search by meaning. It runs on this computer.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The model {model} cannot be loaded: {reason}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The model {model} could not be downloaded: {reason}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The model {model} has no ONNX file, such as onnx/model.onnx.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The model {model} has no tokenizer.json.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The model {model} needs more than mean or CLS pooling.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The name of {path} is not UTF-8. Rename it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The notes that agents are told of. If empty, the vault.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The path must start with one of: {domains}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The preview ends here. The editor has the whole text.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The projects that you have allowed.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The push to {url} was rejected ({reason}).</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The remote changed during every push. The next sync tries again.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The remote {url} cannot be reached ({reason}).</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The remote {url} did not answer in time.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The remote's history was rewritten, and a sync would bring back what was removed. Use git to rebase this repository, or to push it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The repository has no remote. Add one: git remote add origin URL</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The repository is on no branch (detached HEAD). Switch to a branch.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The rules are shortened to fit the budget.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The source must be the full path of a file or folder.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The source or the vault has changed since the preview. Preview it again.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The text declares the domain {domain}, but the path is in another.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The text for {path} holds half of a Unicode surrogate pair. Remove it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The text seems to hold a secret ({kind}).</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The text was there already; {keys} changed.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The trash is empty.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The user file ({size} bytes) is left out, as it is over the budget. Shorten it, or raise max_context_bytes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The user file is in a folder hidden from agents.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The user file is left out: it is a credential.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The user file {path} is missing.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The user has declined access to credentials. Do not ask again.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The user has paused changes by agents. Reading still works.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The vault folder {path} is missing.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The vault has more than {limit} notes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The vault has no template {path}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The vault is not in a git repository. Run git init or git clone.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The vault is still being indexed, so notes may be missing.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The vault is still being indexed. Try again in a minute.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The working directory {path} is no absolute path.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Theirs, saved at {time}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Theme</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>There is no change to undo.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>There is no file or folder {path}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>There is no file {path}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>There is no model folder {path}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>There is no parameter {name}. Use: {known}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>They send it as a bearer token.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>This card changed on disk at {theirs}. Your unsaved text is from {mine}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>This card is in the trash.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>This card was deleted. Your unsaved text is still here.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>This file does not exist yet. Saving creates it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>This file is outside the vault. Allowing copies it in, where agents see it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>This vault does not have the indexed layout.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>This vault has no folders yet.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Title</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>To delete a card, use memory_forget.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Token</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Top level</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Trash</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Trusted projects</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Turning this on downloads the model.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Two versions of “{title}”</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Undid a change</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Undo</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Undo this change</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Undone.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Unlinked</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Unreadable notes</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Unsaved</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Unsaved text set aside</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Untick what is private. Notes at the top of the vault are always seen.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Updated</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Use the .memory folders of trusted projects.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Use this version</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>User file</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Vault</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Vault folder</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Versions</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Views of the card</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>What agents may do</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>What changed</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Where it stands in DSH's prompt. Higher is later.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Where should memories live?</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Which folders may agents see?</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Whichever you choose, the other text is kept.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Why</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Words that remind an agent of this card</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Write in Markdown. Type [[ to link to another card.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Wrote</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Yes</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>You</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>You asked for this.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>You have not seen all of {path} as it is now (version {version}). Read the rest with memory_read from offset {offset}, then try again. It begins:
{text}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>You have not seen {path} as it is now. Redo your change on this text, and send it with version {version}:
{text}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>You have staged {path} in git. Commit or unstage it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Your text was kept in a copy beside the file.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Your text was saved as a copy.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Your text was set aside. Activity can bring it back.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>[[{target}]] is no file's name</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>a kb note needs a source</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>and {count} more</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>caused by</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>causes</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>changed on {day}, but updated says {updated}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>content is empty.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>content is empty. To delete a card, forget it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>contradicts</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>domain is {domain}, but the folder is {top}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>explained by</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>explains</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>find does not occur in the body. Read the card, and copy the text exactly.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>find occurs {count} times. Give more of the text around it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>git {command} failed: {reason}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>has part</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>has the same title as {path}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>holds a secret, which agents see masked</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>just now</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>key or token</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>keywords needs at least {count} items</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>limits {soft} and {hard}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>line {line}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>line {line} of a kb note holds a URL with a login</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>line {line} of a kb note holds a private address</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>link will die</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>offset is past the end: there are {length} characters.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>over the hard limit of {limit}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>over the soft limit of {limit}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>part of</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>password</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>private key</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>related</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>says much the same as {path}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>semantic_model is {value}. Give a name such as owner/model, or a folder's absolute path.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>settings.toml is not UTF-8 text. Save it as UTF-8.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>settings.toml: remove the heading [{key}]; settings are flat.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>settings.toml: write {key} as a list, such as ["A", "B"].</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>settings.toml: write {key} in single quotes, for its backslashes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>settings.toml: {key} has a bad value ({reason}).</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>settings.toml: {key} is no setting. Did you mean {meant}?</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>settings.toml: {key} must be an absolute path.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>settings.toml: {key} names {folder}, which is no folder as seen from the vault.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>settings.toml: {reason}. Text needs straight quotes, and single ones if it holds a backslash.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>source and target are the same card.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>start_time is after end_time.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>status is superseded, but superseded_by is missing</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>summary has {length} characters, over {limit}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>text is empty.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>the link [[{target}]] leads nowhere</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>title and type belong to op new.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>title must not hold any of \ / : * ? " &lt; &gt; |.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>type must be the plain name of a template.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>undone</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{action}: {subject}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{agent} asks to copy an image into “{title}”</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{agent} asks to delete “{title}”</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{agent} asks to erase “{title}” for good</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{agent} asks to see your credentials</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{agent} asks to use the memory of a project</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} card</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} cards</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} cards selected</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} character</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} characters</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} day ago</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} days ago</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} h ago</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} image stays in the vault unused: {names}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} images stay in the vault unused: {names}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} link will lead nowhere.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} links will lead nowhere.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} min ago</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} more line</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} more lines</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} more notes have such faults.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} more notes match, but a step has room for three within the budget.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} notes share the keyword “{keyword}”, which brings up three at most.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} request is waiting</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{count} requests are waiting</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{field} holds a secret ({kind}). Leave the value out, and note where it is kept.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{field} holds the mask that stands for a hidden secret. Change the text around it with mode str.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{file} of {model} was damaged on its way.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{folder} is left out until you allow the project {root} in Cardkeep, or add it to trusted_projects.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{key} cannot be {value}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{key} is missing or empty</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{key} names {folder}, but the vault has no such folder.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{length} characters</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{length} characters is over the soft limit of {limit}. Consider splitting the card.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{limit} requests already wait for you.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{name} fits several cards: {paths}. Give the path of one.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{name} has over {limit} characters.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{name} is empty.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{name} is over the limit of {limit} KiB.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{name} must be a real day, written YYYY-MM-DD.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{name} must be one of: {choices}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{notes} notes and {folders} folders of {source} are not listed, as they are over the budget (max_context_bytes).</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} adds {size} bytes to every conversation. Consider splitting it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} already exists.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} already has that title.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} has changed in the meantime.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} has changed since that version.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} has changed since, so change {id} cannot be undone.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} has defaultopen, which works only at the top of a memory folder.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} has just changed. Try again.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} has no usable title.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} holds deleted cards.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} holds no Markdown files. For the MCP memory server, give its .jsonl file.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is a dot file or in a dot folder.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is a link, which is not followed.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is a sync conflict copy of {original}. Compare the two and delete one.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is being changed.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is closed to agents: old secrets may sit in it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is empty.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is given to every conversation, so only the user changes it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is in a folder that agents cannot use.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is in a folder that agents may not change.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is in the trash. The user can restore it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is larger than the limit of {limit} MiB.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is left as it is, because it cannot be parsed ({reason}). Mend it first.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is left out: its name has a control character.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is marked deleted. Restore it, or choose another title.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is marked read-only.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is no card, so only the user changes it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is not UTF-8 text.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is not UTF-8 text. Save it as UTF-8 to make it searchable.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is not UTF-8 text. Save it as UTF-8.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is not a file of the MCP memory server, which has one JSON entity or relation on each line. {reason}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is not empty. Choose a new folder.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is not expanded, as it is over the budget. Shorten it, or raise max_context_bytes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is not in the trash.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is outside the vault.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is over the limit of {limit} MiB for a note. Split it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is part of the vault already.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} is read-only.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} leads through a link or out of the vault.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} links to {target}, which is no note or image and is not copied.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} needs defaultopen: true, without quotes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path} starts with a block between --- lines that holds no properties. Add a blank line above it if it is ordinary text.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line 1: the properties are never closed. Add a --- line after them.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line {line} cannot be imported: {reason}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line {line} holds a secret ({kind}). Take it out and import again.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line {line} is neither an entity (name, entityType, a list of observations) nor a relation (from, to, relationType).</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line {line} is not UTF-8 text.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line {line} is not valid JSON.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line {line}: a property's name must end in an ASCII colon and a space.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line {line}: the entity is over the limits of a note.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line {line}: the properties are indented with a tab. Replace it with spaces.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line {line}: the properties are nested over the limit of {limit} levels.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line {line}: the properties are not valid YAML. Write each as name: value, and quote a value that holds a colon or starts with a symbol.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line {line}: the properties hold an invisible control character. Retype the line.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line {line}: the property {key} appears twice. Keep one.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}, line {line}: the relation starts at an entity that is missing or skipped.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}: the image {image} is outside the source, and is copied only if import_images is always.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}: the image {image} was not found.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}: the properties are over the limit of {limit} KiB. Move text to the body.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}: the properties are written in a form that cannot be changed safely, such as JSON or YAML anchors. Rewrite them as plain name: value lines.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{path}: {reason}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{plugin} and Cardkeep both offer {names}. DSH keeps one of each name, so some calls would pass Cardkeep by. Switch {plugin} off in DSH's plugin settings, or remove it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{reason}.</source>
      <translation type="unfinished" />
    </message>
  </context>
</TS>
