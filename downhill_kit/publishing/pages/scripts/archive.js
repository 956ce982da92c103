// Unpacking the frames that archive.py packed.

// Gives the lab's spec, the states that are stored, and frameAt(place among those states).
export async function unpack(base64) {
  const compressed = await fetch(`data:application/octet-stream;base64,${base64}`);
  const unpacked = compressed.body.pipeThrough(new DecompressionStream("deflate"));
  const lines = (await new Response(unpacked).text()).split("\n");
  const { spec, states } = JSON.parse(lines.pop());
  const frames = lines.map((line) => JSON.parse(line));
  const isNew = (shape) => typeof shape === "string";
  const shapes = frames.flatMap((frame) => frame.svg.filter(isNew));

  function frameAt(place) {
    const svg = frames[place].svg.map((shape) => (isNew(shape) ? shape : shapes[shape]));
    return { ...frames[place], svg: svg.join("\n") };
  }
  return { spec, states, frameAt };
}
