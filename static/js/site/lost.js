// The script of 404.html. It looks for the site's folder among those above this address, and enters by its `open/`.
// It imports nothing, since it cannot know where anything is.

/** What the addresses of the site in that folder may begin with. @param {string} folder @returns {Promise<string[]>} */
async function sectionsIn(folder) {
  const response = await fetch(`${folder}/halfplane-site.json`);
  return (await response.json()).sections;
}

async function findTheWay() {
  const parts = location.pathname.split("/");
  for (let depth = parts.length - 1; depth > 0; depth -= 1) {
    const folder = location.origin + parts.slice(0, depth).join("/");
    if (!(await sectionsIn(folder).catch(() => null))?.includes(parts[depth])) continue;
    const query = [`at=${encodeURIComponent(parts.slice(depth).join("/"))}`, location.search.slice(1)];
    return location.replace(`${folder}/open/?${query.filter(Boolean).join("&")}${location.hash}`);
  }
  document.getElementById("nothing")?.removeAttribute("hidden");
}

findTheWay();
