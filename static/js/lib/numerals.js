// For the few numbers that a page reads before the server does. app/base/numerals.py has the last word.

/** @param {string} text With full-width, Arabic-Indic or Persian digits, signs and decimal marks. */
export const inAscii = (text) =>
  text
    .normalize("NFKC")
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/[−–‐ー]/g, "-")
    .replace(/[٫。]/g, ".")
    .replace(/[،、]/g, ",")
    .replace(/\p{Cf}/gu, "");
