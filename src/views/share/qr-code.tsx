import { encode } from "uqr";
import { formatCount } from "../../../sim/format.ts";

/** The format holds 2,953, but a phone cannot make out so dense a code across a room. */
const MOST_CHARS = 1200;

export function QrCode({ link }: { link: string }) {
  if (link.length > MOST_CHARS) {
    return (
      <p class="qr too-long">
        This link is too long for a QR code: {formatCount(link.length)} characters, and a phone reads about{" "}
        {formatCount(MOST_CHARS)}. Send the link itself, or a file.
      </p>
    );
  }
  const { size, data } = encode(link, { ecc: "L", border: 4 });
  const dots = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  // Black on white in either theme, since not every phone reads the reverse.
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="QR code of the link">
      <rect width={size} height={size} fill="#fff" />
      <path d={dots.join("")} fill="#000" shape-rendering="crispEdges" />
    </svg>
  );
}
