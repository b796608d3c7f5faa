// Handing the user a file that the page holds.

/**
 * @param {Blob} content
 * @param {string} name
 */
export function save(content, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
