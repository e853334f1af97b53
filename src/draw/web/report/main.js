// Opens one file at a time: the one that the address names, or else the first.
import {FileTable} from './list.js';
import {readScene} from './scene.js';
import {Viewer} from './viewer.js';

const sections = [...document.querySelectorAll('section')];
const viewerElement = document.querySelector('#viewer').content.firstElementChild;
const [files] = [...document.querySelectorAll('.files')].map((element) => new FileTable(element));
let viewer = null;
let opened = null;

async function chooseFinding(section, index) {
  const findings = [...section.querySelectorAll('.findings > li')];
  findings.forEach((finding, i) => finding.querySelector('button').setAttribute('aria-expanded', i === index));
  const data = section.querySelector('script');
  const slot = section.querySelector('.picture');
  if (!data) return;
  if (opened?.section !== section) opened = {section, scene: readScene(data.textContent)};
  const wanted = opened;
  try {
    const scene = await wanted.scene;
    if (wanted !== opened) return;
    const spot = scene.spots[index];
    if (!spot) throw new Error('The page has no room for this finding\'s clip. Check the file alone to see it.');
    if (!slot.contains(viewerElement)) slot.replaceChildren(viewerElement);
    const headline = findings[index]?.querySelector('button').cloneNode(true).childNodes ?? [];
    viewerElement.querySelector('.chosen').replaceChildren(...headline);
    viewer ??= new Viewer(viewerElement);
    await viewer.open(scene, spot);
  } catch (error) {
    slot.textContent = `There is no picture. ${error.message}`;
  }
}

function openFile() {
  const section = sections.find(({id}) => `#${id}` === location.hash) ?? sections[0];
  viewer?.timeline.pause();
  opened = null;
  for (const other of sections) other.hidden = other !== section;
  files?.markOpen(section.id);
  if (location.hash) {
    section.scrollIntoView();
    section.querySelector('h2').focus({preventScroll: true});
  }
  chooseFinding(section, 0);
}

/** Where the clipboard is not allowed, the command is left selected. */
async function copyCommand(button) {
  const command = button.parentElement.querySelector('code');
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = 'Copied';
  } catch {
    button.textContent = 'Selected';
  }
  setTimeout(() => button.textContent = 'Copy', 2000);
}

for (const section of sections) {
  section.querySelectorAll('.findings > li > button').forEach((button, index) =>
    button.addEventListener('click', async () => {
      await chooseFinding(section, index);
      section.querySelector('.stage')?.scrollIntoView({block: 'nearest'});
    }));
}
for (const button of document.querySelectorAll('.copy')) {
  button.addEventListener('click', () => copyCommand(button));
}
if (sections.length > 0) {
  addEventListener('hashchange', openFile);
  openFile();
}
