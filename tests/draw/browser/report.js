function use() {
  const file = (name) =>
    [...document.querySelectorAll('section')].find((section) => section.querySelector('h2').textContent === name);
  const look = (section) => ({
    time: section.querySelector('output').textContent,
    apart: section.querySelector('.apart').textContent,
    gap: Math.hypot(...span(section.querySelector('.view .gap'))),
    bones: section.querySelector('.bone').getAttribute('d'),
    labels: [...section.querySelectorAll('.view text')].map((label) => label.textContent),
  });
  const drag = (element, from, to) => {
    for (const [type, clientX] of [['pointerdown', from], ['pointermove', to], ['pointerup', to]]) {
      element.dispatchEvent(new PointerEvent(type, {clientX}));
    }
  };

  const arm = file('arm.glb');
  const view = arm.querySelector('.view');
  const steps = {
    opened: () => {},
    scrubbed: () => slide(arm.querySelector('[type=range]'), 0),
    plotted: () => drag(arm.querySelector('.plot'), 200, 5000),
    returned: () => arm.querySelector('.findings button').click(),
    dragged: () => drag(view, 100, 160),
    keyed: () => view.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowDown'})),
  };
  const seen = {};
  for (const [name, step] of Object.entries(steps)) {
    step();
    seen[name] = look(arm);
  }

  const two = file('two.gltf');
  seen.first = look(two);
  two.querySelectorAll('.findings button')[1].click();
  return {...seen, second: look(two), images: document.images.length, overflow: overflow()};
}
