import "./capstone.css";
import { SET_SIZE } from "../../../sim/teach/capstone/problem.ts";
import { indexFrom } from "../../store/steps.ts";
import { useStore } from "../../store/store.ts";
import { ProblemPage } from "./problem-page.tsx";
import { Score } from "./score.tsx";

export function Capstone() {
  const seed = useStore(({ fields }) => fields.capstone);
  const index = useStore(({ fields }) => indexFrom(fields.page) ?? 0);
  if (seed === undefined) return null;
  return index < SET_SIZE ? <ProblemPage key={`${index} ${seed}`} seed={seed} index={index} /> : <Score seed={seed} />;
}
