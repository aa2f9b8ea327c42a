import "./capstone.css";
import { SET_SIZE } from "../../../sim/teach/capstone/problem.ts";
import { useApp } from "../../app/app.ts";
import { indexFrom } from "../../stage/steps.ts";
import { ProblemPage } from "./problem-page.tsx";
import { Score } from "./score.tsx";

export function Capstone() {
  const seed = useApp(({ learn }) => learn?.capstone);
  const index = useApp(({ learn }) => indexFrom(learn?.page) ?? 0);
  if (seed === undefined) return null;
  return index < SET_SIZE ? <ProblemPage key={`${index} ${seed}`} seed={seed} index={index} /> : <Score seed={seed} />;
}
