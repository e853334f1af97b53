// A thousand characters, each with its own player.
import * as THREE from 'three';
import {OrbitControls} from 'three/addons/controls/OrbitControls.js';

import {People} from './people.js';

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));

const renderer = new THREE.WebGLRenderer({canvas, antialias: true});
renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
renderer.shadowMap.enabled = true;

const scene = new THREE.Scene();
scene.background = new THREE.Color(0xdfe8f0);
scene.fog = new THREE.Fog(scene.background, 50, 220);
const sun = new THREE.DirectionalLight(0xfff4e0, 2.2);
sun.position.set(50, 80, 30);
sun.shadow.mapSize.setScalar(2048);
sun.shadow.normalBias = 0.03;
const ground = new THREE.Mesh(new THREE.CircleGeometry(400).rotateX(-Math.PI / 2),
  new THREE.MeshLambertMaterial({color: 0xc9cdc4}));
ground.receiveShadow = true;
scene.add(sun, ground, new THREE.HemisphereLight(0xe8f0ff, 0x9a9080, 1.5));

const camera = new THREE.PerspectiveCamera(45, 1, 0.2, 600);
const controls = new OrbitControls(camera, canvas);
controls.maxPolarAngle = Math.PI / 2;
controls.target.set(0, 1, 0);

let people = await People.dolls();

function setShadows() {
  people.crowd.castShadow = people.crowd.receiveShadow = sun.castShadow = byId('shadows').checked;
}

function populate() {
  people.populate(Number(byId('count').value));
  setShadows();
  scene.add(people.crowd);

  const reach = people.radius + 4;
  Object.assign(sun.shadow.camera, {left: -reach, right: reach, top: reach, bottom: -reach}).updateProjectionMatrix();
  camera.position.set(0, 0.3 * reach, 1.2 * reach);
  controls.update();
}

byId('count').addEventListener('change', populate);
byId('shadows').addEventListener('change', setShadows);
byId('file').addEventListener('change', async () => {
  const file = byId('file').files?.[0];
  if (!file) return;
  try {
    const next = await People.fromFile(file);
    people.crowd.dispose();
    people = next;
    populate();
    byId('error').textContent = '';
  } catch (error) {
    byId('error').textContent = /** @type {Error} */ (error).message;
  }
});

const raycaster = new THREE.Raycaster();
canvas.addEventListener('click', ({offsetX, offsetY}) => {
  const pointer = new THREE.Vector2(2 * offsetX / canvas.clientWidth - 1, 1 - 2 * offsetY / canvas.clientHeight);
  raycaster.setFromCamera(pointer, camera);
  const [hit] = /** @type {import('rigor/three').CrowdIntersection[]} */ (raycaster.intersectObject(people.crowd));
  if (hit) people.habits.greet(hit.character);
});

function resize() {
  renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
  camera.aspect = canvas.clientWidth / canvas.clientHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();
populate();

/** @type {number | undefined} */
let before;
/** How long each of the last updates took. */
const milliseconds = /** @type {number[]} */ ([]);
renderer.setAnimationLoop((now) => {
  const seconds = Math.min((now - (before ?? now)) / 1000, 0.1);
  before = now;
  people.think(seconds);

  const start = performance.now();
  people.crowd.update(seconds, camera);
  if (milliseconds.push(performance.now() - start) > 30) milliseconds.shift();
  renderer.render(scene, camera);

  const {characters, meshes} = people.crowd;
  const median = [...milliseconds].sort((a, b) => a - b)[(milliseconds.length - 1) >> 1];
  byId('status').textContent =
    `${meshes[0]?.count} of ${characters.length} in view, animated in ${median?.toFixed(1)} ms`;
});
