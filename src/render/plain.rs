//! Pages that need no template.

use base::escape;

/// Sends the reader on to `href`, keeping the fragment that they came with unless it has its own.
pub fn redirect(href: &str) -> String {
    let href = escape::html(href);
    let head = format!(
        "<meta name=\"robots\" content=\"noindex\">\n<link rel=\"canonical\" href=\"{href}\">\n\
         <script>const to = document.querySelector(\"link\").href; \
         location.replace(to.includes(\"#\") ? to : to + location.hash)</script>\n\
         <meta http-equiv=\"refresh\" content=\"0; url={href}\">\n"
    );
    let body = format!("<p>This page has moved to <a href=\"{href}\">{href}</a>.</p>");
    document("Moved", &head, &body)
}

/// Stands in for a page whose template fails.
pub fn bare(title: &str, article: &str) -> String {
    document(title, "", &format!("<article>{article}</article>"))
}

fn document(title: &str, head: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n{head}</head>\n<body>\n<main>{body}</main>\n</body>\n</html>\n",
        escape::html(title)
    )
}
