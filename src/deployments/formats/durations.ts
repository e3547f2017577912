const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];

type Units = ReadonlyMap<string, number>;

function units(spellings: Record<string, number>): Units {
  return new Map(Object.entries(spellings).flatMap(([names, ms]) => names.split(',').map((name) => [name, ms])));
}

const GO_UNITS = units({ ns: 1e-6, 'us,µs': 1e-3, ms: 1, s: SECOND, m: MINUTE, h: HOUR });
const SYSTEMD_UNITS = units({
  'us,usec,µs': 1e-3,
  'ms,msec': 1,
  ',s,sec,second,seconds': SECOND,
  'm,min,minute,minutes': MINUTE,
  'h,hr,hour,hours': HOUR,
  'd,day,days': DAY,
  'w,week,weeks': 7 * DAY,
  'M,month,months': 30.4375 * DAY,
  'y,year,years': 365.25 * DAY,
});

function sumOfParts(text: string, known: Units): number | undefined {
  let [total, length] = [0, 0];
  for (const [part, amount, unit] of text.matchAll(/(\d+(?:\.\d+)?|\.\d+)\s*([a-z\xb5]*)\s*/giy)) {
    total += Number(amount) * (known.get(unit!) ?? NaN);
    length += part.length;
  }
  return length > 0 && length === text.length && Number.isFinite(total) ? Math.round(total) : undefined;
}

/** Each of these turns a field's text into milliseconds, or gives undefined for text that the platform would refuse. */
export type DurationParser = (text: string) => number | undefined;

function plainNumber(text: string, unit: number): number | undefined {
  return /^\d{1,15}(\.\d+)?$/.test(text.trim()) ? Math.round(Number(text) * unit) : undefined;
}

export const seconds: DurationParser = (text) => plainNumber(text, SECOND);

export const milliseconds: DurationParser = (text) => plainNumber(text, 1);

/** Go's form, as in `1m30s`. */
export const goDuration: DurationParser = (text) => (text === '0' ? 0 : sumOfParts(text.trim(), GO_UNITS));

/** A systemd time span, as in `1min 30s`. */
export const timeSpan: DurationParser = (text) => sumOfParts(text.trim(), SYSTEMD_UNITS);
