// The functions that host.cpp calls. Emscripten links them in. `Host` is in ../src/module.ts.
/* global addToLibrary, Module, UTF8ToString */
addToLibrary({
  rigor_host_report__deps: ['$UTF8ToString'],
  rigor_host_report__sig: 'vpppi',
  rigor_host_report: (warnings, lines, json, asJson) =>
    Module.host.report(UTF8ToString(warnings), UTF8ToString(lines), UTF8ToString(json), asJson !== 0),
  rigor_host_start__sig: 'vp',
  rigor_host_start: (verb) => Module.host.start(UTF8ToString(verb)),
  rigor_host_progress: (share) => Module.host.progress(share),
  rigor_host_stop: () => Module.host.stop(),
});
