import "./capstone.css";
import { SET_SIZE } from "../../../sim/capstone/problem.ts";
import { useStore } from "../../store/store.ts";
import { ProblemPage } from "./problem-page.tsx";
import { Score } from "./score.tsx";

export function Capstone() {
  const seed = useStore(({ fields }) => fields.capstone);
  const index = useStore(({ fields }) => Math.max(0, Number.parseInt(fields.page, 10) - 1 || 0));
  if (seed === undefined) return null;
  return index < SET_SIZE ? <ProblemPage key={`${index} ${seed}`} seed={seed} index={index} /> : <Score seed={seed} />;
}
