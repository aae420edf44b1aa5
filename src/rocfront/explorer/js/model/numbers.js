// Numbers as people type them.

const PLAIN = /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const COMMAS_PART_THOUSANDS = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
const POINTS_PART_THOUSANDS = /^[1-9]\d{0,2}(\.\d{3}){2,}$|^[1-9]\d{0,2}(\.\d{3})+,\d*$/;
const ONE_MARK_BEFORE_THREE_DIGITS = /^[1-9]\d{0,2}[.,]\d{3}$/;

const writesDecimalCommas = () => (0.5).toLocaleString(navigator.language).includes(",");

/** Reads such as 2.5, 2,5, 1,000, $500 or −1 200 €. NaN if the text is none, or is ambiguous. */
export function readNumber(text, { percent = false } = {}) {
  const [, sign, digits] = text
    .replace(percent ? "%" : /\p{Sc}/u, "")
    .replace(/(?<=\d)[\s'’](?=\d{3}(?!\d))/g, "")
    .trim()
    .match(/^([+−-]?)\s*(.*)$/s);
  // Where 1,250 and 1.250 are both met with in both meanings, neither is guessed.
  if (ONE_MARK_BEFORE_THREE_DIGITS.test(digits) && writesDecimalCommas()) return Number.NaN;
  let plain = digits;
  if (COMMAS_PART_THOUSANDS.test(digits)) plain = digits.replaceAll(",", "");
  else if (POINTS_PART_THOUSANDS.test(digits)) plain = digits.replaceAll(".", "");
  plain = plain.replace(",", ".");
  if (!PLAIN.test(plain)) return Number.NaN;
  const value = percent ? Number((Number(plain) / 100).toPrecision(15)) : Number(plain);
  return /[−-]/.test(sign) ? 0 - value : value;
}

export const writeNumber = (value, { percent = false } = {}) =>
  value == null ? "" : String(percent ? Number((100 * value).toPrecision(15)) : value);
