// Writes raypick's answers into the page: the numbers, the diagnosis, and the lines over each view.
'use strict';

const byId = (id) => document.getElementById(id);
const say = (id, text) => { byId(id).textContent = text; };
const numbers = (values, digits) => values?.map((value) => value.toFixed(digits)).join(', ') ?? '–';

function showSpaces(settings, described, answer, bodies) {
  const { hit } = answer;
  say('window', numbers(answer.window, 1));
  say('framebuffer', numbers(answer.framebuffer, 1));
  say('ndc', numbers(answer.ndc, 3));
  say('world', numbers(hit?.world, 2));
  say('local', numbers(hit?.local, 2));
  const [x, y] = described.viewport;
  say('framebuffer_note', `${settings.framebuffer.join(' × ')}, row 0 at the ` +
    `${settings.api === 'opengl' ? 'bottom' : 'top'}. The viewport is at ${x}, ${y}.`);
  say('ndc_note', `The viewport spans −1 to 1, and y points ${settings.api === 'vulkan' ? 'down' : 'up'}.`);
  say('lost', !hit && settings.mistakes.length > 0 ? 'Nothing is picked.' : '');
  if (hit) {
    say('world_note', `The first hit, ${hit.t.toFixed(2)} along the ray.`);
    say('local_note', `On triangle ${hit.triangle} of the ${bodies[hit.body].name}, before its model matrix.`);
  } else {
    const why = answer.ndc ? 'The cursor is outside the viewport, so there is no ray.' : 'The camera was refused, so there is no ray.';
    say('world_note', answer.ray ? 'The ray hits nothing.' : why);
    say('local_note', '');
  }
}

function whyCorrect(mistakes) {
  if (mistakes.includes('reversed_z')) {
    return 'That verdict is wrong: the ray runs backwards, and picks the furthest surface. In an orthographic view every ' +
           'point still lands in the right place, so no observation can reveal this mistake.';
  }
  return mistakes.length > 0 ? 'With these settings the mistake does no harm, which is how it survives testing.'
                             : 'The camera agrees with what is drawn.';
}

function showDiagnosis(settings, { diagnosis, refusal }) {
  const { verdict, error, suggestions } = diagnosis;
  const offBy = error >= 0.1 ? `The points are up to ${error.toFixed(1)} pixels off. ` : '';
  const centres = settings.mistakes.includes('half_pixel')
    ? 'The centre of pixel i is at i + 0.5, and a cursor that is already continuous needs no half added. ' : '';
  say('verdict', verdict);
  byId('verdict').classList.toggle('correct', verdict === 'correct' && !settings.mistakes.includes('reversed_z'));
  say('explanation', {
    correct: whyCorrect(settings.mistakes),
    explained: `${offBy}${centres}This corrects it:`,
    ambiguous: `${offBy}Each of these would correct it:`,
    unexplained: `${offBy}No set of up to three known mistakes fits.`,
  }[verdict]);
  say('refusal', refusal ? `Camera::create refuses this camera: ${refusal}.` : '');
  byId('suggestions').replaceChildren(...suggestions.map(({ mistakes, code }) =>
    Object.assign(document.createElement('pre'), { textContent: `// ${mistakes.join(', ')}\n${code.trim()}` })));
}

/** Draws each list of 2D points as one line. A line is left out if a point of it is missing. */
function setLines(id, lines) {
  byId(id).setAttribute('d', lines.filter((line) => line.every(Boolean)).map((line) => `M${line.join('L')}`).join(''));
}

function place(id, point) {
  byId(id).setAttribute('transform', `translate(${point ?? [-99, -99]})`);
}

/** Marks the cursor, and where the pick really is if that is somewhere else. */
function showCursor({ window: cursor, hit }) {
  const [x, y] = cursor;
  setLines('cross', [[1, 0], [-1, 0], [0, 1], [0, -1]].map(([dx, dy]) => [[x + 5 * dx, y + 5 * dy], [x + 12 * dx, y + 12 * dy]]));
  const astray = hit && Math.hypot(hit.shown_at[0] - x, hit.shown_at[1] - y) > 0.1 ? hit.shown_at : undefined;
  setLines('miss', [[cursor, astray]]);
  place('shown', astray);
}

/** `matrix` takes the world to the clip space of the second view, whose size is in CSS pixels. */
function showFrustum(settings, { eye, near, far }, { ray, hit }, matrix, [width, height]) {
  const project = (world) => {
    if (!world) return undefined;
    const clip = (row) => [...world, 1].reduce((sum, value, column) => sum + matrix[4 * column + row] * value, 0);
    return clip(3) > 0 ? [(1 + clip(0) / clip(3)) * width / 2, (1 - clip(1) / clip(3)) * height / 2] : undefined;
  };
  const [nears, fars] = [near.map(project), far.map(project)];
  const apex = settings.projection === 'perspective' ? project(eye) : undefined;
  const highest = (points) => points.reduce((a, b) => (b[1] < a[1] ? b : a));
  setLines('planes', [[...nears, nears[0]], [...fars, fars[0]]]);
  setLines('frustum', nears.map((corner, i) => [corner, fars[i]]));
  setLines('apex', nears.map((corner) => [apex, corner]));
  setLines('ray', [[ray?.[0], hit?.world ?? ray?.[1]].map(project)]);
  setLines('beyond', [[hit?.world, ray?.[1]].map(project)]);
  place('start', project(ray?.[0]));
  place('end', project(hit?.world));
  place('eye', apex);
  place('eye_label', apex);
  place('near_label', highest(nears));
  place('far_label', highest(fars));
}
