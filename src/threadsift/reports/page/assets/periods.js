// Splits the threads' dates into a few dozen equal periods. Days are "2025-04-03" throughout, and compare as text.

const MOST_PERIODS = 44;
const DAY = 864e5;
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

const yearOf = (day) => Number(day.slice(0, 4));
const monthOf = (day) => Number(day.slice(5, 7)) - 1;
const monthName = (day) => `${MONTHS[monthOf(day)]} ${yearOf(day)}`;
const dayName = (day) => `${Number(day.slice(8))} ${MONTHS[monthOf(day)]}`;
const dateName = (day) => `${dayName(day)} ${yearOf(day)}`;

function everyDays(unit, days, name) {
  const A_MONDAY = 4;
  return {
    unit,
    of: (day) => Math.floor((Date.parse(day) / DAY - A_MONDAY) / days),
    start: (period) => new Date((period * days + A_MONDAY) * DAY).toISOString().slice(0, 10),
    name,
    tick: dayName,
    tickSteps: [1, 2, 4, 7, 14],
  };
}

function everyMonths(unit, months, name, tickSteps) {
  const padded = (value, width) => String(value).padStart(width, "0");
  return {
    unit,
    of: (day) => Math.floor((yearOf(day) * 12 + monthOf(day)) / months),
    start: (period) => `${padded(Math.floor((period * months) / 12), 4)}-${padded(((period * months) % 12) + 1, 2)}-01`,
    name,
    tick: (day) => (monthOf(day) ? MONTHS[monthOf(day)] : `${months === 1 ? "Jan " : ""}${yearOf(day)}`),
    tickSteps,
  };
}

const everyYears = (years) =>
  everyMonths(`${years} years`, 12 * years, (day) => `${yearOf(day)} to ${yearOf(day) + years - 1}`, [1, 2, 5, 10]);

const SCALES = [
  everyDays("day", 1, dateName),
  everyDays("week", 7, (day) => `Week of ${dateName(day)}`),
  everyMonths("month", 1, monthName, [1, 2, 3, 6, 12]),
  everyMonths("quarter", 3, (day) => `Q${monthOf(day) / 3 + 1} ${yearOf(day)}`, [4, 8]),
  everyMonths("year", 12, (day) => String(yearOf(day)), [1, 2, 5, 10]),
  everyYears(10),
  everyYears(250),
];

/** The finest scale that fits, or null if there are no days. A few items get few periods. */
function periodsOf(days) {
  if (!days.length) return null;
  const [earliest, latest] = [days.reduce((a, b) => (a < b ? a : b)), days.reduce((a, b) => (a > b ? a : b))];
  const most = Math.min(MOST_PERIODS, Math.max(12, days.length / 2));
  const scale = SCALES.find((own) => own.of(latest) - own.of(earliest) < most) ?? SCALES.at(-1);
  const first = scale.of(earliest);
  const count = scale.of(latest) - first + 1;
  const tickStep = scale.tickSteps.find((step) => count / step <= 7) ?? scale.tickSteps.at(-1);
  return {
    unit: scale.unit,
    span: [...new Set([monthName(earliest), monthName(latest)])].join(" to "),
    placeOf: (day) => scale.of(day) - first,
    all: Array.from({ length: count }, (_, place) => {
      const start = scale.start(first + place);
      return { name: scale.name(start), tick: (first + place) % tickStep ? "" : scale.tick(start) };
    }),
  };
}
