// Reads what Python embedded in the page. See explorer/packing.py for the other half.

const ARRAY_TYPES = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes;
}

/** Puts each number's bytes back side by side. */
function interleaved(planes, width) {
  const bytes = new Uint8Array(planes.length);
  let from = 0;
  for (let plane = 0; plane < width; plane++) {
    for (let to = plane; to < bytes.length; to += width) bytes[to] = planes[from++];
  }
  return bytes;
}

async function unpack({ packed, type }) {
  const stream = new Response(fromBase64(packed)).body.pipeThrough(
    new DecompressionStream("deflate"),
  );
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  return new ARRAY_TYPES[type](interleaved(planes, ARRAY_TYPES[type].BYTES_PER_ELEMENT).buffer);
}

async function unpackWithin(parent) {
  await Promise.all(
    Object.entries(parent)
      .filter(([, value]) => value instanceof Object)
      .map(async ([key, value]) => {
        if (typeof value.packed === "string") parent[key] = await unpack(value);
        else await unpackWithin(value);
      }),
  );
  return parent;
}

export const readPayload = (text) => unpackWithin(JSON.parse(text));
