// Runs notebooks in the built course's own kernel, in Deno, and writes their outputs as JSON.
// Standard input gives each notebook's name, and the list of its cells' code.

// Deno lacks this. start.js fetches seldom-read files with it.
globalThis.XMLHttpRequest = class {
  open(_method, address) {
    this.response = Deno.readFileSync(address);
    this.status = 200;
  }
  send() {}
};

const notebooks = await new Response(Deno.stdin.readable).json();
const { loadPyodide } = await import(Deno.args[0]);
const pyodide = await loadPyodide();
const lite = pyodide.pyimport("pyodide_kernel");
const shell = lite.ipython_shell;

// It fails on anything that could not be posted from a worker to its page.
const plain = (value) => value?.toJs?.({ create_pyproxies: false }) ?? value;

let outputs = [];
const print = (name, text) => outputs.push({ output_type: "stream", name, text });
const show = (data) => outputs.push({ output_type: "display_data", data: plain(data) });
lite.stdout_stream.publish_stream_callback = print;
lite.stderr_stream.publish_stream_callback = print;
shell.display_pub.display_data_callback = show;
shell.displayhook.publish_execution_result = (_count, data) => show(data);
shell.send_comm = (_type, content) => plain(content);

const results = {};
for (const [name, cells] of Object.entries(notebooks)) {
  shell.reset();
  results[name] = [];
  for (const code of cells) {
    outputs = [];
    const header = { msg_id: crypto.randomUUID() };
    lite.kernel_instance._parent_header = pyodide.toPy({
      header,
      metadata: {},
      content: { code },
    });
    const reply = plain(await lite.kernel_instance.run(code));
    if (reply.status !== "ok") print("error", reply.traceback.join("\n"));
    results[name].push(outputs);
  }
}
Deno.writeTextFileSync(Deno.args[1], JSON.stringify(results));
