/** Takes the place of a job's button while it runs, so the second click of a double click lands here and is ignored. */
export function Progress({ label, share, onCancel }: { label: string; share: number; onCancel(): void }) {
  return (
    <>
      <progress aria-label={label} value={share} />
      <button type="button" onClick={({ detail }) => detail < 2 && onCancel()}>
        Cancel
      </button>
    </>
  );
}
