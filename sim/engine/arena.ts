interface ArrayType<Numbers> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): Numbers;
  new (buffer: ArrayBuffer, offset: number, length: number): Numbers;
}

const ALIGNMENT = Float64Array.BYTES_PER_ELEMENT;

/**
 * Where a run gets its typed arrays. In a browser, allocating and freeing them costs as much as a short run, and
 * workers wait for each other to do it. So a sweep lends the same memory to one run after another.
 */
export class Arena {
  private buffer = new ArrayBuffer(0);
  private usedBytes = 0;

  /** An array of zeros. */
  take<Numbers>(type: ArrayType<Numbers>, length: number): Numbers {
    const offset = this.usedBytes;
    this.usedBytes += Math.ceil((length * type.BYTES_PER_ELEMENT) / ALIGNMENT) * ALIGNMENT;
    return this.usedBytes <= this.buffer.byteLength ? new type(this.buffer, offset, length) : new type(length);
  }

  /** Takes back every array, which spoils the run that has them, and makes room for as much again. */
  reclaim(): void {
    if (this.usedBytes > this.buffer.byteLength) this.buffer = new ArrayBuffer(this.usedBytes);
    else new Uint8Array(this.buffer, 0, this.usedBytes).fill(0);
    this.usedBytes = 0;
  }
}
