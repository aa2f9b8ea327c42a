/** Takes the place of a job's button while it runs. */
export function Progress({ label, share, onCancel }: { label: string; share: number; onCancel(): void }) {
  return (
    <>
      <progress aria-label={label} value={share} />
      <button type="button" onClick={onCancel}>
        Cancel
      </button>
    </>
  );
}
