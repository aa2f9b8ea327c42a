// Run with `npx tsx scripts/count-corpus.ts` after changing the corpus.
import { writeFileSync } from "node:fs";
import { countCorpus } from "../sim/conversation/corpus/corpus.ts";
import { loadTokenizer } from "../sim/conversation/tokenizer.ts";

const target = new URL("../sim/conversation/corpus/counts.generated.json", import.meta.url);
writeFileSync(target, `${JSON.stringify(countCorpus(await loadTokenizer()))}\n`);
