// Says so when the game's script cannot be downloaded. It is apart from that script, and before it.

addEventListener("error", ({ target }) => {
  if (!(target instanceof HTMLScriptElement)) return;

  const [heading, text, retry] = ["h1", "p", "button"].map((tag) => document.createElement(tag));
  heading.textContent = "The game could not be downloaded";
  text.textContent = "Check your connection.";
  retry.textContent = "Try again";
  retry.className = "primary";

  // A reload with the server down would land on the browser's error page.
  retry.onclick = async () => {
    const answer = await fetch(location.href, { method: "HEAD" }).catch(() => undefined);
    if (answer?.ok) location.reload();
    else text.textContent = "The server did not answer.";
  };

  const card = document.querySelector(".card");
  card.setAttribute("role", "alert");
  card.replaceChildren(heading, text, retry);
}, { capture: true });
