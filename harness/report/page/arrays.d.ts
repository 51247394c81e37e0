// Browsers have it, and the oldest TypeScript that checks the page does not.
interface Array<T> {
    findLast(test: (item: T, at: number) => unknown): T | undefined;
}
