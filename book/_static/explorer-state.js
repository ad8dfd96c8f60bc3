// The explorer's state is its named controls, mirrored in the page's address.
const explorerState = {
  controls: () => [...document.querySelectorAll("article [name]:is(input, select)")],

  read() {
    const state = {};
    for (const control of this.controls()) {
      if (control.type !== "checkbox") state[control.name] = control.value;
      else (state[control.name] ??= []).push(...(control.checked ? [control.value] : []));
    }
    return state;
  },

  // A value that a control does not offer is ignored, so an old or mistyped link still opens.
  write(state) {
    for (const control of this.controls()) {
      const value = state[control.name];
      if (value === undefined) continue;
      const wanted = [value].flat().map(String);
      if (control.type === "checkbox") control.checked = wanted.includes(control.value);
      else if (!control.options || [...control.options].some((o) => o.value === wanted[0])) {
        control.value = wanted[0];
      }
    }
  },

  load() {
    const query = new URLSearchParams(location.search);
    this.write(Object.fromEntries([...query.keys()].map((key) => [key, query.getAll(key)])));
  },

  save() {
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries(this.read())) {
      for (const item of value.length ? [value].flat() : [""]) query.append(name, item);
    }
    history.replaceState(null, "", `?${query}${location.hash}`);
  },
};
