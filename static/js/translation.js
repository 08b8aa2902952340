// Messages, names and numbers in the page's language. The page carries the catalogue.

const { messages, names } = JSON.parse(document.getElementById("catalogue").textContent);
const language = document.documentElement.lang;
const rules = new Intl.PluralRules(language);
// A catalogue lists the language's plural forms in this order.
const forms = ["zero", "one", "two", "few", "many", "other"].filter((form) => rules.resolvedOptions().pluralCategories.includes(form));

const fill = (message, values) => message.replace(/\{(\w+)\}/g, (_, name) => values[name]);

export const tr = (message, values = {}) => fill(messages[message] ?? message, values);

export function trCount(singular, plural, count, values = {}) {
  const message = messages[singular]?.[forms.indexOf(rules.select(count))] ?? (count === 1 ? singular : plural);
  return fill(message, { count, ...values });
}

/** A label, state or origin as people see it. */
export const nameOf = (value) => (Object.hasOwn(names, value) ? names[value] : value);

export const number = (value, digits = 0) => value.toLocaleString(language, { minimumFractionDigits: digits, maximumFractionDigits: digits });
