// The script that other people's pages load. It is built as figure.js, beside the site's index.html.
import { defineFigure } from "./views/figure/element.tsx";

defineFigure(import.meta.url.replace(/[^/]*$/, ""));
