// The client of the service that holds the accounts.
export const wallet = {
    async hasSeen(payment: string): Promise<boolean> {
        return (await fetch(`http://wallet/payments/${payment}`)).ok;
    },

    async credit(payment: string, account: string, cents: number): Promise<void> {
        await fetch(`http://wallet/payments/${payment}`, {method: "PUT", body: JSON.stringify({account, cents})});
    },
};
