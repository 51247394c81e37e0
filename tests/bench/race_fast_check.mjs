// The same reports under fast-check's scheduler. It prints what the search took, and what it shrank to.
import fc from "fast-check";
import {makeWallet, settle} from "./race.mjs";

async function main() {
    let seconds;
    const start = performance.now();
    const property = fc.asyncProperty(fc.scheduler(), fc.array(fc.nat(3), {maxLength: 8}), async (scheduler, payments) => {
        let isRight = true;
        const wallet = makeWallet(() => isRight = false);
        const remote = name => payment => scheduler.schedule(Promise.resolve(), name).then(() => wallet[name](payment));
        const settled = payments.map(payment => scheduler.schedule(Promise.resolve(), "report")
            .then(() => settle({hasSeen: remote("hasSeen"), credit: remote("credit")}, payment)));
        await scheduler.waitFor(Promise.all(settled));
        if (!isRight && !seconds) seconds = (performance.now() - start) / 1000;
        return isRight;
    });
    const {numRuns, counterexample} = await fc.check(property, {seed: Number(process.argv[2]), numRuns: 10000});
    console.log(JSON.stringify({runs: numRuns, seconds, calls: counterexample[1].length, steps: counterexample[0].report().length}));
}

main();
