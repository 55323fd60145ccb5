// Nothing else runs while Python is busy. But every 50 calls or turns of a loop, Python looks for a
// signal in its interrupt buffer. Ours works out the answer as it is read.

// How many calls JavaScript's stack has room for, up to `most`.
function room(most = Infinity) {
  let calls = 0;
  const deeper = () => void (++calls < most && deeper());
  try {
    deeper();
  } catch {}
  return calls;
}

export function sendSignals(python, platform) {
  const [outOfTime, outOfStack] = platform.listen_for_signals().toJs();
  let due = Infinity;
  platform.alarm = (seconds) => void (due = performance.now() + 1000 * seconds);

  // Python measures only C's stack. JavaScript's fills first, and that would kill it.
  const { _emscripten_stack_get_base: base, _emscripten_stack_get_current: top } = python._module;
  const reserve = room() / 3;
  let toldAt = 0;
  function isNewlyFull() {
    const depth = base() - top(); // in bytes of C's stack, which is quick to ask
    if (depth < 24_000 || room(reserve) >= reserve) toldAt = 0;
    else if (depth > toldAt + 4_000) toldAt = depth; // the signal's handler needs a little more
    else return false;
    return toldAt > 0;
  }

  python.setInterruptBuffer({
    get 0() {
      if (isNewlyFull()) return outOfStack;
      if (due === Infinity || performance.now() < due) return 0;
      due = Infinity;
      return outOfTime;
    },
    set 0(_) {},
  });
}
