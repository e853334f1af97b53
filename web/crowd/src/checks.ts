/** Arguments are checked here, since the runtime stops for good at one that is wrong. */

const mostListed = 20;

/** Numbers by name. The first of a name wins. */
export class Names {
  private readonly numbers = new Map<string, number>();

  /** `kind` is what they are names of, such as "clip". */
  constructor(private readonly kind: string, readonly all: readonly string[]) {
    all.forEach((name, i) => this.numbers.has(name) || this.numbers.set(name, i));
  }

  numberOf(name: string): number {
    const number = this.numbers.get(name);
    if (number !== undefined) return number;
    const names = [...this.numbers.keys()];
    const listed = names.slice(0, mostListed).map((one) => JSON.stringify(one)).join(', ') || 'none';
    const more = names.length > mostListed ? ` and ${names.length - mostListed} more` : '';
    throw new RangeError(`rigor: no ${this.kind} is called ${JSON.stringify(name)}. The crowd has ${listed}${more}`);
  }
}

/** Far past any real use, and far short of what would overflow the runtime's floats. */
const largest = 1e9;

export function checked(name: string, value: number, least = -largest, most = largest): number {
  if (typeof value === 'number' && value >= least && value <= most) return value;
  const range = most < largest ? ` from ${least} to ${most}` : least > -largest ? ` of ${least} or more` : '';
  throw new RangeError(`rigor: ${name} must be a finite number${range}, and is ${value}`);
}

/** The error again, with what was being done. */
export function failure(what: string, cause: unknown): Error {
  return new Error(`rigor: ${what}: ${cause instanceof Error ? cause.message : cause}`, {cause});
}
