// The code that both tools test: it credits each payment once, unless two reports of one overlap.
export async function settle(wallet, payment) {
    if (await wallet.hasSeen(payment)) return;
    await wallet.credit(payment);
}

export function makeWallet(onTwice) {
    const seen = new Set();
    return {
        hasSeen: payment => seen.has(payment),
        credit: payment => void (seen.has(payment) ? onTwice() : seen.add(payment)),
    };
}
