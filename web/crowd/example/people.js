// What the characters do. The dolls stroll and wave; any other rig plays its clips in turn.
import {Crowd} from 'rigor/three';
import {Box3, MathUtils, Vector3} from 'three';

/** @typedef {import('rigor/three').Character} Character */

const pick = (/** @type {readonly any[]} */ items) => items[MathUtils.randInt(0, items.length - 1)];

export class People {
  /** The dolls blend their four gaits by speed, and wave on a layer over that. */
  static async dolls() {
    const crowd = await Crowd.load(new URL('./doll.rig', import.meta.url), {
      blendSpaces: {move: ['idle', 'walk', 'jog', 'run']},
      layers: {arm: ['RightShoulder']},
    });
    return new People(crowd, {
      start(doll) {
        doll.color.setHSL(Math.random(), 0.6, 0.45);
        doll.play('move', {start: Math.random()});
      },
      change: (doll) => doll.setBlend(pick([0, 1.1, 1.2, 1.4, 2.5, 4.5]), {fade: 1}),
      greet: (doll) => doll.play('wave', {layer: 'arm', ending: 'once', fade: 0.4}),
    });
  }

  /** @param {File} file */
  static async fromFile(file) {
    const crowd = await Crowd.load(file);
    const playAny = (/** @type {Character} */ character) => {
      if (crowd.clips.length > 0) character.play(pick(crowd.clips).name, {start: Math.random()});
    };
    return new People(crowd, {start: () => {}, change: playAny, greet: playAny});
  }

  /**
   * @param {Crowd} crowd
   * @param {Record<'start' | 'change' | 'greet', (character: Character) => void>} habits
   */
  constructor(crowd, habits) {
    this.crowd = crowd;
    this.habits = habits;
    this.radius = 0;

    // Whatever its own size, each character is drawn at about a person's.
    const model = crowd.spawn();
    crowd.update(0);
    const size = new Box3().setFromObject(crowd).getSize(new Vector3());
    this.scale = 1.8 / Math.max(size.x, size.y, size.z);
    crowd.despawn(model);
  }

  /** Spreads `count` characters over a disc. */
  populate(/** @type {number} */ count) {
    const {crowd, habits} = this;
    for (const character of [...crowd.characters]) crowd.despawn(character);
    this.radius = Math.sqrt(count);
    for (let i = 0; i < count; i++) {
      const character = crowd.spawn();
      character.position.setFromCylindricalCoords(Math.sqrt(i), i * 2.4, 0);
      character.heading = MathUtils.randFloat(0, 2 * Math.PI);
      character.scale = this.scale * MathUtils.randFloat(0.9, 1.05);
      habits.start(character);
      habits.change(character);
    }
  }

  /** Root motion moves them. This only changes their minds, and turns back those that stray. */
  think(/** @type {number} */ seconds) {
    for (const character of this.crowd.characters) {
      if (Math.random() < seconds / 8) this.habits.change(character);
      const {x, z} = character.position;
      if (x * x + z * z < this.radius ** 2) continue;
      character.heading += 3 * seconds * Math.sin(Math.atan2(-x, -z) - character.heading);
    }
  }
}
