// Finding a frame among those that a page stores; selection.py says how they are chosen.
// A "state" lists a place for each control, and "active" lists the controls that are being moved.

const COST_OF_MOVING = 0.2; // of a control at all, where moving it from end to end costs 1 more

function least(items, cost) {
  const costs = items.map(cost);
  return items[costs.indexOf(Math.min(...costs))];
}

// `counts` gives each control's number of stops.
export function storedStates(states, counts) {
  const places = new Map(states.map((state, place) => [state.join(), place]));
  const everyControl = [...counts.keys()];
  const gridsByActive = new Map();

  function gap(state, other, control) {
    return Math.abs(state[control] - other[control]) / Math.max(1, counts[control] - 1);
  }

  // How much would be disturbed among these controls by showing `state` in place of `asked`.
  function disturbance(state, asked, controls) {
    const moved = controls.filter((control) => state[control] !== asked[control]);
    return moved.reduce((sum, control) => sum + COST_OF_MOVING + gap(state, asked, control), 0);
  }

  function outside(active) {
    return everyControl.filter((control) => !active.includes(control));
  }

  function reachesBothEnds(grid, control) {
    const ends = [0, counts[control] - 1];
    return ends.every((end) => grid.some((state) => state[control] === end));
  }

  // The groups of states in which the active controls move from end to end, and nothing else moves.
  function gridsFor(active) {
    const others = outside(active);
    const groups = new Map();
    for (const state of states) {
      const key = others.map((control) => state[control]).join();
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(state);
    }
    const spans = (grid) => active.every((control) => reachesBothEnds(grid, control));
    return [...groups.values()].filter(spans);
  }

  // The states that the active controls can reach with the least disturbance to the other controls.
  function gridNear(asked, active) {
    if (!gridsByActive.has(active.join())) gridsByActive.set(active.join(), gridsFor(active));
    const others = outside(active);
    return least(gridsByActive.get(active.join()), (grid) => disturbance(grid[0], asked, others)) ??
      states;
  }

  return {
    gridNear,
    placeOf: (state) => places.get(state.join()),

    // The sliders being moved go as near as they can to where they were asked.
    slide(asked, active) {
      const distance = (state) =>
        Math.hypot(...active.map((control) => gap(state, asked, control)));
      return least(gridNear(asked, active), distance);
    },

    // One control goes to its next stored stop in the direction asked, however far that is.
    step(asked, active, control, direction) {
      const isOnward = (state) => direction * (state[control] - asked[control]) >= 0;
      const onward = gridNear(asked, active).filter(isOnward);
      return least(onward, (state) => disturbance(state, asked, everyControl));
    },

    // Whether a control can go from end to end while all the others stay as they were asked.
    movesAlone(asked, control) {
      const [state] = gridNear(asked, [control]);
      return disturbance(state, asked, outside([control])) === 0;
    },

    // One control goes exactly where it was asked, and the others give way. Undefined if it cannot.
    insist(asked, control) {
      const exact = states.filter((state) => state[control] === asked[control]);
      return least(exact, (state) => disturbance(state, asked, everyControl));
    },
  };
}
