/** `rigor/three`: crowds of characters in three.js. docs/crowds.md is its manual. */
export type {ChangeOptions, Character, PlayOptions} from './character.js';
export {Crowd, type CrowdEventMap} from './crowd.js';
export type {CrowdIntersection, CrowdMesh} from './crowd-mesh.js';
export type {BlendSpace, CrowdOptions, RigSource} from './load.js';
export type {RigImage} from './rig-info.js';
