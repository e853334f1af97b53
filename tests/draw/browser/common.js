function answer(steps) {
  const pre = Object.assign(document.createElement('pre'), {id: 'answer'});
  try {
    pre.textContent = JSON.stringify(steps());
  } catch (error) {
    pre.textContent = JSON.stringify({error: error.stack});
  }
  document.body.replaceChildren(pre);
}

function slide(slider, value) {
  slider.value = value;
  slider.dispatchEvent(new Event('input'));
}

/** The vector from the start of a path to its end. */
function span(path) {
  const [from, to] = [0, path.getTotalLength()].map((along) => path.getPointAtLength(along));
  return [to.x - from.x, to.y - from.y];
}

/** How many pixels the page sticks out of a phone's width. */
function overflow() {
  document.body.style.width = '360px';
  dispatchEvent(new Event('resize'));
  return document.body.scrollWidth - 360;
}
