import "./text-table.css";

interface TableProps {
  label: string;
  rows: string[][];
  /** A column to stress. */
  marked?: number;
}

/** Rows of text under a heading row. The first cell of each names it. */
export function TextTable({ label, rows: [heads, ...rows], marked }: TableProps) {
  return (
    <table class="figures" aria-label={label}>
      <thead>
        <tr>
          {heads.map((head) => (
            <th key={head} scope="col">
              {head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells], row) => (
          <tr key={row}>
            <th scope="row">{name}</th>
            {cells.map((cell, column) => (
              <td key={column} class={column + 1 === marked ? "marked" : undefined}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
