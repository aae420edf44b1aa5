// Reads what Python embedded in the page. See explorer/packing.py for the other half.

const ARRAY_TYPES = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

async function unpack({ packed, type }) {
  const text = atob(packed);
  const deflated = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) deflated[index] = text.charCodeAt(index);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const width = ARRAY_TYPES[type].BYTES_PER_ELEMENT;
  const length = planes.length / width;
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0; plane < width; plane++) {
    for (let index = 0; index < length; index++) {
      bytes[index * width + plane] = planes[plane * length + index];
    }
  }
  return new ARRAY_TYPES[type](bytes.buffer);
}

async function unpackWithin(parent) {
  await Promise.all(
    Object.entries(parent).map(async ([key, value]) => {
      if (value === null || typeof value !== "object") return;
      if (typeof value.packed === "string") parent[key] = await unpack(value);
      else await unpackWithin(value);
    }),
  );
  return parent;
}

export const readPayload = (text) => unpackWithin(JSON.parse(text));
