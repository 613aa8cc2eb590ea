// Turns the switches and the pointer into questions for raypick, and redraws when either changes.
'use strict';

const hints = {
  point: 'Move the pointer, or drag a finger.',
  lasso: 'Draw a loop round some triangles.',
  orbit: 'Drag to move the camera.',
};

/** The margin to the left of the viewport and below it, in CSS pixels. */
const margin = [32, 24];

const sceneCorners = [[-3, 0, -2.5], [3, 0, -2.5], [3, 0, 2.5], [-3, 0, 2.5], [0, 2.6, 0]];

function start(raypick) {
  const ask = (question) => {
    const text = raypick.stringToNewUTF8(JSON.stringify(question));
    const answer = raypick.UTF8ToString(raypick._ask(text));
    raypick._free(text);
    return JSON.parse(answer);
  };
  const form = byId('controls');
  const [main, overview] = [byId('main'), byId('overview')];
  const bodies = ask({ kind: 'bodies' });
  // The first view is not multisampled, so that each pixel shows what is at its centre.
  const renderers = [main, overview].map((view) =>
    new Renderer(view.querySelector('canvas'), bodies, { antialias: view === overview, onRestored: redraw }));

  const orbit = [0.35, 0.45];
  const outerOrbit = [1.5, 0.25];
  let cursor;
  let restingCursor;  // where it is until the reader moves it
  let path = [];
  let isWaiting = false;

  const sizeOf = (view) => [view.getBoundingClientRect().width, view.getBoundingClientRect().height];
  const inPixels = (size, scale) => size.map((length) => Math.round(length * scale));

  function readSettings() {
    const data = new FormData(form);
    const scale = data.get('scale') === 'device' ? devicePixelRatio : Number(data.get('scale'));
    const size = sizeOf(main);
    return { ...Object.fromEntries(data), mistakes: data.getAll('mistakes'), orbit, window: size,
             framebuffer: inPixels(size, scale), margin: inPixels(margin, scale) };
  }

  // A diagnosis or a lasso is worked out again only when its question changes.
  const lastOfKind = {};
  function askOnce(question) {
    const key = JSON.stringify(question);
    if (lastOfKind[question.kind]?.key !== key) lastOfKind[question.kind] = { key, answer: ask(question) };
    return lastOfKind[question.kind].answer;
  }

  let shownDiagnosis;
  function draw() {
    isWaiting = false;
    const settings = readSettings();
    if (settings.window.some((length, axis) => length < 2 * margin[axis])) return;
    const isLasso = settings.tool === 'lasso';
    const described = askOnce({ kind: 'describe', settings });
    restingCursor = described.resting_cursor;
    const answer = ask({ kind: 'point', settings, cursor: cursor ?? restingCursor });
    const selected = askOnce({ kind: 'lasso', settings, path: isLasso ? path : [] });
    const size = sizeOf(overview);
    // With the lasso, the second view closes in on the scene.
    const held = isLasso ? sceneCorners : [described.eye, ...described.near, ...described.far];
    const matrix = ask({ kind: 'overview', settings, orbit: outerOrbit, size, held });

    renderers.forEach((renderer) => renderer.select(selected[settings.visibility]));
    renderers[0].draw({ ...settings, matrix: described.matrix }, answer.hit);
    renderers[1].draw({ matrix, framebuffer: inPixels(size, devicePixelRatio) }, answer.hit);
    showCursor(answer);
    showFrustum(settings, described, answer, matrix, size);
    showSpaces(settings, described, answer, bodies);
    if (described !== shownDiagnosis) showDiagnosis(settings, shownDiagnosis = described);
    byId('lasso').setAttribute('points', isLasso ? path.join(' ') : '');
    byId('visibility').hidden = !isLasso;
    form.classList.toggle('lasso', isLasso);
    say('outside_title', isLasso ? 'The selection from the side' : 'The same ray from outside');
    main.classList.toggle('orbit', settings.tool === 'orbit');
    say('visible_only', selected.visible_only.length);
    say('through', selected.through.length);
    say('hint', hints[settings.tool]);
  }

  function redraw() {
    if (!isWaiting) requestAnimationFrame(draw);
    isWaiting = true;
  }

  /** Calls `move(point, step)` for the first pointer, in CSS pixels. `step` is set only during a drag. */
  function follow(view, move, press = () => {}) {
    let last;
    const pointOf = (event) => {
      const corner = view.getBoundingClientRect();
      return [event.clientX - corner.left, event.clientY - corner.top];
    };
    view.addEventListener('pointerdown', (event) => {
      if (!event.isPrimary || event.button !== 0) return;
      view.setPointerCapture(event.pointerId);
      press();
      move(last = pointOf(event), [0, 0]);
      redraw();
    });
    view.addEventListener('pointermove', (event) => {
      if (!event.isPrimary) return;
      const point = pointOf(event);
      move(point, last && [point[0] - last[0], point[1] - last[1]]);
      last &&= point;
      redraw();
    });
    view.addEventListener('lostpointercapture', () => { last = undefined; });
  }

  function turn(angles, step) {
    angles[0] -= step[0] / 120;
    angles[1] = Math.min(Math.max(angles[1] + step[1] / 120, 0.05), 1.45);
  }

  const tool = () => form.elements.tool.value;
  follow(main, (point, step) => {
    cursor = point;
    if (step && tool() === 'lasso') path.push(point);
    if (step && tool() === 'orbit') turn(orbit, step);
  }, () => { path = []; });
  follow(overview, (point, step) => step && turn(outerOrbit, step));
  main.addEventListener('keydown', (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    cursor = (cursor ?? restingCursor).map((at, axis) => at + step[axis] * (event.shiftKey ? 10 : 1));
    redraw();
  });

  function readAddress() {
    const saved = new URLSearchParams(location.hash.slice(1));
    form.reset();
    for (const input of form.querySelectorAll('input')) {
      if (saved.getAll(input.name).includes(input.value)) input.checked = true;
    }
    redraw();
  }
  form.addEventListener('change', () => {
    history.replaceState(null, '', `#${new URLSearchParams(new FormData(form))}`);
    redraw();
  });
  addEventListener('hashchange', readAddress);
  addEventListener('resize', redraw);
  new ResizeObserver(redraw).observe(main);
  readAddress();
}

loadRaypick().then(start).catch((error) => {
  say('failure', error.message);
  byId('failure').hidden = false;
  byId('controls').style.display = 'none';
});
