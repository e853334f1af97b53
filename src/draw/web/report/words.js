// The few numbers that the viewer words by itself. All other text comes from the library.

const threeDigits = new Intl.NumberFormat('en', {maximumSignificantDigits: 3});

export const plainNumber = (value) => threeDigits.format(value);
export const centimetres = (scene, distance) => `${plainNumber(distance * scene.centimetres)} cm`;

/** The least of 1, 2 or 5 times a power of ten that is at least `value`. */
export function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((factor) => power * factor >= value) ?? 10);
}

export const gapSize = (scene, gap) =>
  gap.measure === 'axes' ? `${plainNumber(100 * gap.size)}%` : centimetres(scene, gap.size);

/** `isSum` says that the gap has more in it than the finding that was chosen. */
export function gapSentence(scene, gap, isSum) {
  if (scene.retargeted) return '';
  if (gap.size === 0) return 'No difference in this frame';
  const subject = {
    vertex: gap.isPinned ? 'This finding\'s vertex is' : 'The furthest vertex is',
    joint: `The joint ${scene.joints[gap.joint]} is`,
    axes: `The axes of ${scene.joints[gap.joint]} are`,
  }[gap.measure];
  return `${subject} off by ${gapSize(scene, gap)}${isSum ? ', as the sum of all causes' : ''}`;
}
